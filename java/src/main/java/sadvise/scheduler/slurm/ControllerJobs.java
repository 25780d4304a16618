package sadvise.scheduler.slurm;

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
import sadvise.job.CommandSignature;
import sadvise.job.Memory;
import sadvise.job.SlurmOption;
import sadvise.job.TimeLimit;
import sadvise.scheduler.slurm.accounting.JobExitCode;
import sadvise.scheduler.slurm.accounting.JobRecord;
import sadvise.scheduler.slurm.accounting.JobStates;
import sadvise.scheduler.slurm.discovery.ScontrolFields;
import sadvise.scheduler.slurm.text.SlurmValues;
import sadvise.scheduler.slurm.text.Timestamps;
import sadvise.scheduler.slurm.text.TresList;

/** The jobs that the controller still holds: those that wait or run, and for a few minutes those that have ended. */
public record ControllerJobs(SlurmCommands slurm) {
    private static final Pattern ENTRY = Pattern.compile("(?m)^(?=JobId=\\d+ )");
    private static final Pattern NAME = Pattern.compile(
            "JobName=(.*?)(?: HetJobIdSet=\\S*)? UserId=([^\\s(]*)\\(\\d+\\) (?=GroupId=)", Pattern.DOTALL);
    private static final Pattern NEXT_ID = Pattern.compile("(?m)^NEXT_JOB_ID +=? *(\\d{1,12})");
    private static final Pattern PRIVATE_JOBS = Pattern.compile("(?m)^PrivateData +=.*\\bjobs\\b");

    /** The job, or its array tasks or components, without steps or usage. Empty if the controller does not show it. */
    public List<JobRecord> byId(String id) throws SlurmException {
        try {
            return ENTRY.splitAsStream(slurm.run(List.of("scontrol", "--oneliner", "show", "job", id)))
                    .map(ControllerJobs::read)
                    .flatMap(Optional::stream)
                    .toList();
        } catch (SlurmException e) {
            // Of a component or a task that a job lacks, scontrol says nothing on stderr before 26.05.
            String failure = String.valueOf(e.getMessage());
            if (failure.contains("Invalid job id")
                    || (!id.matches("\\d+") && (failure.endsWith("exit status 1") || failure.endsWith("not found")))) {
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
        ScontrolFields job = ScontrolFields.ofPairs(entry.substring(0, name.start()) + entry.substring(name.end()));
        RunState state = Objects.requireNonNullElse(JobStates.parse(job.text("JobState")), RunState.OTHER);
        boolean started = state != RunState.PENDING && !job.text("NodeList").isEmpty();
        TresList tres = new TresList(job.text("AllocTRES", "TRES", "ReqTRES"));

        Allocation allocation = new Allocation(
                least(job.text("NumCPUs")),
                least(job.text("NumNodes")),
                Objects.requireNonNullElse(tres.gpus(), 0),
                SlurmValues.positiveMebibytes(tres.get("mem")),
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
                Timestamps.parse(job.text("SubmitTime")),
                null,
                started ? Timestamps.parse(job.text("StartTime")) : null,
                state.hasEnded() ? Timestamps.parse(job.text("EndTime")) : null,
                started ? SlurmValues.duration(job.text("RunTime")) : null,
                allocation,
                Usage.UNKNOWN,
                job.text("Command").startsWith("/") && job.text("BatchFlag").equals("1")
                        ? new CommandSignature(job.text("Command"), "", "")
                        : CommandSignature.UNKNOWN);
        return Optional.of(new JobRecord(
                run,
                job.text("JobState"),
                JobExitCode.parse(job.text("ExitCode")),
                job.text("Reason"),
                job.text("NodeList"),
                options(job),
                List.of()));
    }

    private static String idOf(ScontrolFields job) {
        String tasks = job.text("ArrayTaskId");
        if (!tasks.isEmpty()) {
            return job.text("ArrayJobId") + "_"
                    + (SlurmValues.count(tasks) != null && !tasks.contains(",") ? tasks : "[" + tasks + "]");
        }
        return job.text("HetJobId").isEmpty()
                ? job.text("JobId")
                : job.text("HetJobId") + "+" + job.text("HetJobOffset");
    }

    private static List<SlurmOption> options(ScontrolFields job) {
        String perNode = SlurmValues.split(job.text("NtasksPerN:B:S:C"), ":").get(0);
        return Stream.of(
                        new SlurmOption("nodes", job.text("NumNodes")),
                        new SlurmOption("ntasks", job.text("NumTasks")),
                        new SlurmOption("ntasks-per-node", perNode.equals("0") ? "" : perNode),
                        new SlurmOption("cpus-per-task", job.text("CPUs/Task")),
                        new SlurmOption("mem", job.text("MinMemoryNode")),
                        new SlurmOption("mem-per-cpu", job.text("MinMemoryCPU")),
                        new SlurmOption("gres", job.text("TresPerNode").replaceAll("gres[:/]", "")),
                        new SlurmOption("constraint", job.text("Features")),
                        new SlurmOption("nodelist", job.text("ReqNodeList")))
                .filter(option -> !option.value().isEmpty())
                .map(ControllerJobs::inWholeUnits)
                .toList();
    }

    /** scontrol shows 1536M as 1.50G, which sbatch refuses. */
    private static SlurmOption inWholeUnits(SlurmOption option) {
        Memory size = option.name().startsWith("mem") ? SlurmValues.mebibytes(option.value()) : null;
        return size == null ? option : new SlurmOption(option.name(), size.option());
    }

    private static int least(String range) {
        return Objects.requireNonNullElse(SlurmValues.least(range), 0);
    }
}
