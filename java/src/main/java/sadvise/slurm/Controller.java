package sadvise.slurm;

import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import sadvise.history.Allocation;
import sadvise.history.Run;
import sadvise.history.RunState;
import sadvise.history.Usage;
import sadvise.job.Memory;
import sadvise.job.Option;
import sadvise.job.Signature;
import sadvise.job.TimeLimit;
import sadvise.slurm.accounting.Exit;
import sadvise.slurm.accounting.JobRecord;
import sadvise.slurm.accounting.States;
import sadvise.slurm.discovery.Settings;
import sadvise.slurm.text.Moments;
import sadvise.slurm.text.TresList;
import sadvise.slurm.text.Values;

/** The jobs that the controller still holds: those that wait or run, and for a few minutes those that have ended. */
public final class Controller {
    private static final Pattern ENTRY = Pattern.compile("(?m)^(?=JobId=\\d+ )");
    private static final Pattern NAME =
            Pattern.compile("JobName=(.*?) UserId=([^\\s(]*)\\(\\d+\\) (?=GroupId=)", Pattern.DOTALL);
    private static final Pattern NEXT_ID = Pattern.compile("(?m)^NEXT_JOB_ID +=? *(\\d{1,12})");
    private static final Pattern PRIVATE_JOBS = Pattern.compile("(?m)^PrivateData +=.*\\bjobs\\b");

    private final Slurm slurm;

    public Controller(Slurm slurm) {
        this.slurm = slurm;
    }

    /** The job, or its array tasks or components, without steps or usage. Empty if the controller does not show it. */
    public List<JobRecord> byId(String id) throws SlurmException {
        try {
            return ENTRY.splitAsStream(slurm.run(List.of("scontrol", "--oneliner", "show", "job", id)))
                    .map(Controller::read)
                    .flatMap(Optional::stream)
                    .toList();
        } catch (SlurmException e) {
            // Of a component or a task that a job lacks, scontrol says nothing on stderr.
            String failure = String.valueOf(e.getMessage());
            if (failure.contains("Invalid job id") || (!id.matches("\\d+") && failure.endsWith("exit status 1"))) {
                return List.of();
            }
            throw e;
        }
    }

    /** Whether a job with this number has been submitted, and the site hides users' jobs from each other. */
    public boolean mayHide(long number) throws SlurmException {
        String config = slurm.run(List.of("scontrol", "show", "config"));
        Matcher next = NEXT_ID.matcher(config);
        if (next.find() && number >= Long.parseLong(next.group(1))) {
            return false;
        }
        return PRIVATE_JOBS.matcher(config).find()
                || PRIVATE_JOBS
                        .matcher(slurm.run(List.of("sacctmgr", "show", "config")))
                        .find();
    }

    private static Optional<JobRecord> read(String entry) {
        Matcher name = NAME.matcher(entry);
        if (!name.find()) {
            return Optional.empty();
        }
        Settings job = Settings.ofPairs(entry.substring(0, name.start()) + entry.substring(name.end()));
        RunState state = Objects.requireNonNullElse(States.parse(job.text("JobState")), RunState.OTHER);
        boolean started = state != RunState.PENDING && !job.text("NodeList").isEmpty();
        TresList tres = new TresList(job.text("AllocTRES", "TRES", "ReqTRES"));

        Allocation allocation = new Allocation(
                least(job.text("NumCPUs")),
                least(job.text("NumNodes")),
                Objects.requireNonNullElse(tres.gpus(), 0),
                Values.positiveMebibytes(tres.get("mem")),
                TimeLimit.parseOption(job.text("TimeLimit")).orElse(null));
        Run run = new Run(
                "",
                idOf(job),
                job.text("JobId"),
                name.group(2),
                job.text("Account"),
                job.text("Partition"),
                job.text("QOS"),
                name.group(1),
                state,
                Moments.parse(job.text("SubmitTime")),
                started ? Moments.parse(job.text("StartTime")) : null,
                state.hasEnded() ? Moments.parse(job.text("EndTime")) : null,
                started ? Values.duration(job.text("RunTime")) : null,
                allocation,
                Usage.UNKNOWN,
                job.text("Command").startsWith("/") && job.text("BatchFlag").equals("1")
                        ? new Signature(job.text("Command"), "", "")
                        : Signature.UNKNOWN);
        return Optional.of(new JobRecord(
                run,
                job.text("JobState"),
                Exit.parse(job.text("ExitCode")),
                job.text("Reason"),
                job.text("NodeList"),
                options(job),
                List.of()));
    }

    private static String idOf(Settings job) {
        String tasks = job.text("ArrayTaskId");
        if (!tasks.isEmpty()) {
            return job.text("ArrayJobId") + "_"
                    + (Values.count(tasks) != null && !tasks.contains(",") ? tasks : "[" + tasks + "]");
        }
        return job.text("HetJobId").isEmpty()
                ? job.text("JobId")
                : job.text("HetJobId") + "+" + job.text("HetJobOffset");
    }

    private static List<Option> options(Settings job) {
        String perNode = Values.split(job.text("NtasksPerN:B:S:C"), ":").get(0);
        return Stream.of(
                        new Option("nodes", job.text("NumNodes")),
                        new Option("ntasks", job.text("NumTasks")),
                        new Option("ntasks-per-node", perNode.equals("0") ? "" : perNode),
                        new Option("cpus-per-task", job.text("CPUs/Task")),
                        new Option("mem", job.text("MinMemoryNode")),
                        new Option("mem-per-cpu", job.text("MinMemoryCPU")),
                        new Option("gres", job.text("TresPerNode").replaceAll("gres[:/]", "")),
                        new Option("constraint", job.text("Features")),
                        new Option("nodelist", job.text("ReqNodeList")))
                .filter(option -> !option.value().isEmpty())
                .map(Controller::inWholeUnits)
                .toList();
    }

    /** scontrol shows 1536M as 1.50G, which sbatch refuses. */
    private static Option inWholeUnits(Option option) {
        Memory size = option.name().startsWith("mem") ? Values.mebibytes(option.value()) : null;
        return size == null ? option : new Option(option.name(), size.option());
    }

    private static int least(String range) {
        return Objects.requireNonNullElse(Values.least(range), 0);
    }
}
