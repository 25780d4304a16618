package sadvise.analysis.job;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import sadvise.cluster.Cluster;
import sadvise.context.CommandSession;
import sadvise.context.DataSources;
import sadvise.context.JobLog;
import sadvise.context.UserData;
import sadvise.context.UserDataLoader;
import sadvise.history.CredibleUsage;
import sadvise.history.Run;
import sadvise.history.RunState;
import sadvise.history.SubmissionRecord;
import sadvise.job.InputException;
import sadvise.job.Memory;
import sadvise.job.Plural;
import sadvise.job.SlurmOption;
import sadvise.job.User;
import sadvise.scheduler.slurm.ControllerJobs;
import sadvise.scheduler.slurm.Sacct;
import sadvise.scheduler.slurm.SlurmException;
import sadvise.scheduler.slurm.accounting.JobRecord;
import sadvise.scheduler.slurm.accounting.ReadSummary;
import sadvise.scheduler.slurm.text.SlurmValues;

/**
 * A job's records, from Slurm or from saved history, with all else that is known of its owner.
 *
 * @param queued what the controller shows of it; empty for saved history
 */
public record JobLookup(
        List<JobRecord> records, List<JobRecord> queued, UserData userData, Set<ReadSummary.Missing> missing) {
    private static final Pattern ID = Pattern.compile("0*([1-9]\\d{0,9}(?:[_+]\\d{1,9})?)(?:\\.\\w+)?");
    private static final long MAX_JOB_ID = 0xffff_fffdL;

    public JobLookup {
        records = records.stream()
                .map(job -> job.with(CredibleUsage.on(userData.cluster(), job.run()), job.steps()))
                .toList();
    }

    /** The job that a typed id names; a step stands for its job. */
    public static String parseId(String typed) throws InputException {
        Matcher id = ID.matcher(typed.strip());
        if (!id.matches() || Long.parseLong(id.group(1).split("[_+]", -1)[0]) > MAX_JOB_ID) {
            throw new InputException(
                    "\"" + SlurmValues.excerpt(typed, 40) + "\" is not a job id, such as 948852, 948852_7 or 948852+1");
        }
        return id.group(1);
    }

    static JobLookup find(String id, DataSources sources) throws InputException {
        return sources.isLive() ? inSlurm(id, sources) : inFiles(id, sources);
    }

    /** The options that the controller shows for one of the records. */
    List<SlurmOption> queuedOptions(JobRecord job) {
        return queued.stream()
                .filter(shown -> shown.run().id().equals(job.run().id()))
                .findFirst()
                .map(JobRecord::options)
                .orElse(List.of());
    }

    /** The size of a run's input files when it was submitted, or null if sadvise did not see that. */
    @Nullable
    Memory inputsOf(Run run) {
        return userData.records().stream()
                .filter(record -> run.submit() != null
                        && record.isSubmission()
                        && record.signature().equals(run.signature())
                        && !record.at().isAfter(run.submit().plusSeconds(1)))
                .max(Comparator.comparing(SubmissionRecord::at))
                .map(SubmissionRecord::inputs)
                .orElse(null);
    }

    private static JobLookup inFiles(String id, DataSources sources) throws InputException {
        List<JobRecord> records = new ArrayList<>();
        Map<Run.Key, Path> foundIn = new HashMap<>();
        JobLog log = sources.readFiles((file, row) -> {
            JobRecord job = row.narrowedTo(id);
            Run run = job.run();
            if (run.id().equals(id)
                    || run.rawId().equals(id)
                    || run.id().startsWith(id + "_")
                    || run.id().startsWith(id + "+")) {
                // A later file's record replaces an earlier file's.
                if (!file.equals(foundIn.put(run.key(), file))) {
                    records.removeIf(other -> other.run().key().equals(run.key()));
                }
                records.add(job);
            }
        });
        log.faults().forEach(sources.terminal()::note);
        List<Run> runs = log.runs();
        String files = sources.historyNames();
        if (runs.isEmpty()) {
            throw new InputException("the history in " + files + " is empty: it has no job");
        }
        if (records.isEmpty()) {
            throw new InputException(
                    "there is no job " + id + " among the " + Plural.of(runs.size(), "job") + " in " + files);
        }
        // An earlier file may show a task waiting that a later one shows started.
        if (records.stream()
                .anyMatch(job -> job.run().id().equals(id) && job.run().state() != RunState.PENDING)) {
            records.removeIf(
                    job -> job.run().rawId().contains("[") && job.run().id().equals(id));
        }
        Cluster cluster = sources.clusterIfAny(sources.terminal()::note);
        String ranOn = oneCluster(id, records, cluster);
        records.removeIf(
                job -> !job.run().cluster().isEmpty() && !job.run().cluster().equals(ranOn));
        String owner = sources.user() != null
                ? sources.user()
                : records.get(records.size() - 1).run().user();
        if (sources.user() != null) {
            records.removeIf(
                    job -> !job.run().user().isEmpty() && !job.run().user().equals(owner));
        }
        if (records.isEmpty()) {
            throw new InputException("job " + id + " in " + files + " is not a job of " + owner);
        }
        ReadSummary summary = log.summaries().values().stream().reduce(ReadSummary.EMPTY, ReadSummary::plus);
        UserData userData = UserData.ofSaved(
                cluster, owner, UserData.runsOn(ranOn, runs), sources.terminal().clock(), List.of());
        return new JobLookup(records, List.of(), userData, summary.missing());
    }

    /** Each cluster numbers its own jobs. Empty where the history names none. */
    private static String oneCluster(String id, List<JobRecord> records, Cluster described) throws InputException {
        List<String> names = records.stream()
                .map(job -> job.run().cluster())
                .filter(name -> !name.isEmpty())
                .distinct()
                .toList();
        if (names.size() > 1 && !names.contains(described.name())) {
            throw new InputException("there is a job " + id + " on each of the clusters "
                    + SlurmValues.excerpt(String.join(", ", names), 100)
                    + "; save the history of one with 'sacct -M NAME', or give --cluster its 'scontrol show config'");
        }
        return names.size() == 1 ? names.get(0) : described.name();
    }

    private static JobLookup inSlurm(String id, DataSources sources) throws InputException {
        CommandSession session = sources.session();
        ControllerJobs controller = new ControllerJobs(session.slurm());
        List<JobRecord> records = new ArrayList<>();
        SlurmException noAccounting = null;
        try {
            new Sacct(session.accounting()).byId(List.of(id)).forEach(job -> records.add(job.narrowedTo(id)));
        } catch (SlurmException e) {
            if (e.kind() != SlurmException.Kind.NO_ACCOUNTING) {
                throw e.kind() == SlurmException.Kind.NOT_CONFIGURED || e.kind() == SlurmException.Kind.NOT_INSTALLED
                        ? new InputException(e.getMessage() + "; to read saved sacct output, give --history FILE", e)
                        : e;
            }
            noAccounting = e;
        }
        List<JobRecord> queued;
        try {
            queued = controller.byId(id).stream().map(job -> job.narrowedTo(id)).toList();
            addUnrecorded(queued, records);
        } catch (SlurmException e) {
            if (records.isEmpty()) {
                throw e;
            }
            // Asking a controller that is down for its nodes would only double the wait.
            UserData userData = UserData.none(
                    User.named(records.get(0).run().user()),
                    session.terminal().clock(),
                    "the cluster and your other jobs: " + e.getMessage());
            userData.skipNotes().forEach(session.terminal()::note);
            return new JobLookup(records, List.of(), userData, Set.of());
        }
        if (records.isEmpty()) {
            throw noAccounting != null
                    ? new InputException(
                            "job " + id
                                    + " is not in the queue, and this cluster keeps no record of jobs that have ended",
                            noAccounting)
                    : absent(id, controller, session);
        }
        String owner = records.get(records.size() - 1).run().user();
        if (sources.user() != null && !sources.user().equals(owner)) {
            throw new InputException("job " + id + " is not a job of " + sources.user());
        }
        DataSources ofOwner = sources.withUser(owner.equals(session.terminal().userName()) ? null : owner);
        return new JobLookup(records, queued, UserDataLoader.loadAvailable(ofOwner), Set.of());
    }

    /** Accounting lags the controller by seconds, and does not follow why a job waits. */
    private static void addUnrecorded(List<JobRecord> queued, List<JobRecord> records) {
        if (!queued.isEmpty()) {
            records.removeIf(job -> job.run().state() == RunState.PENDING);
        }
        Set<String> recorded = records.stream().map(job -> job.run().id()).collect(Collectors.toSet());
        queued.stream()
                .filter(job -> job.run().state() == RunState.PENDING
                        || !recorded.contains(job.run().id()))
                .forEach(records::add);
    }

    private static InputException absent(String id, ControllerJobs controller, CommandSession session) {
        boolean hidden;
        try {
            hidden = !session.terminal().userName().equals("root")
                    && controller.mayHide(Long.parseLong(id.split("[_+]", -1)[0]));
        } catch (SlurmException cannotTell) {
            hidden = false;
        }
        return new InputException(
                hidden
                        ? "job " + id
                                + " is not one of yours, and this cluster keeps other users' jobs private (PrivateData=jobs)"
                        : "there is no job " + id
                                + " on this cluster; \"sacct -X -S now-7days\" lists your recent ones");
    }
}
