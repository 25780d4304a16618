package sadvise.analysis.job;

import java.time.Instant;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import sadvise.history.Run;
import sadvise.history.RunState;
import sadvise.job.Durations;
import sadvise.job.Memory;
import sadvise.scheduler.slurm.accounting.JobExitCode;
import sadvise.scheduler.slurm.accounting.JobRecord;
import sadvise.scheduler.slurm.accounting.Step;

/**
 * Why a job, or a step of it, did not end well.
 *
 * @param step the step that died; empty when accounting names none
 */
public record FailureCause(String step, String message) {
    private static final Map<Integer, String> SIGNALS = Map.of(
            1, "SIGHUP", 2, "SIGINT", 4, "SIGILL", 6, "SIGABRT", 7, "SIGBUS", 8, "SIGFPE", 9, "SIGKILL", 11, "SIGSEGV",
            13, "SIGPIPE", 15, "SIGTERM");

    /** slurmd's error number for a failure to connect a job's streams, which accounting shows as a signal. */
    private static final int NO_OUTPUT = 53;

    static @Nullable FailureCause of(JobRecord job) {
        Run run = job.run();
        Step step = failedStep(job);
        String who = step == null
                ? "it"
                : step.isLaunched()
                        ? "step " + step.id() + (step.name().isEmpty() ? "" : " (" + step.name() + ")")
                        : "the " + step.id() + " step";
        String message = switch (run.state()) {
            case OUT_OF_MEMORY ->
                who + " was killed for memory" + memory(run, step)
                        + (job.recordedState().startsWith("OUT_OF")
                                ? ""
                                : "; Slurm records the job as " + job.recordedState());
            case TIMEOUT ->
                who + " was killed at the time limit"
                        + (run.allocation().time() == null
                                ? ""
                                : " of " + Durations.format(run.allocation().time()));
            case FAILED -> who + " " + describeExit(step == null ? job.exit() : step.exit());
            case CANCELLED ->
                (run.elapsed() == null && run.start() == null ? "it" : who) + " was cancelled"
                        + job.recordedState().replaceFirst("^\\S+", "").replace(" by ", " by uid ");
            case NODE_FAIL -> who + " died when a node failed, through no fault of the request";
            case PREEMPTED -> who + " was stopped to make room for a job of higher priority";
            case REQUEUED -> who + " was stopped, and the job put back in the queue";
            case OTHER -> "Slurm ended it as " + job.recordedState();
            case COMPLETED -> step == null ? "" : who + " " + describeExit(step.exit()) + ", and the script went on";
            case PENDING, RUNNING, RESIZING, UNKNOWN -> "";
        };
        return message.isEmpty() ? null : new FailureCause(step == null ? "" : step.id(), message);
    }

    /** The last step to end as the job did. A step of srun's comes before the script, which fails only as a result. */
    private static @Nullable Step failedStep(JobRecord job) {
        Set<RunState> fatal = switch (job.run().state()) {
            case OUT_OF_MEMORY -> EnumSet.of(RunState.OUT_OF_MEMORY);
            case COMPLETED -> EnumSet.of(RunState.FAILED);
            case FAILED -> EnumSet.of(RunState.FAILED, RunState.CANCELLED);
            default -> EnumSet.of(RunState.CANCELLED, RunState.TIMEOUT, RunState.NODE_FAIL, RunState.PREEMPTED);
        };
        return job.steps().stream()
                .filter(step -> !step.isExtern() && fatal.contains(step.state()))
                .max(Comparator.comparing((Step step) -> step.isLaunched())
                        .thenComparing(step -> Objects.requireNonNullElse(step.end(), Instant.MIN)))
                .orElse(null);
    }

    private static String memory(Run run, @Nullable Step step) {
        Memory peak = step == null ? null : step.peakPerNode();
        Memory limit = step != null && step.allowed() != null
                ? step.allowed().dividedBy(step.nodes())
                : run.allocation().memoryPerNode();
        return (peak == null || peak.isZero() ? "" : ", last seen at " + peak)
                + (limit == null
                        ? ""
                        : ", with " + limit + " allowed" + (run.allocation().nodes() > 1 ? " on each node" : ""));
    }

    private static String describeExit(JobExitCode exit) {
        if (exit.signal() == NO_OUTPUT) {
            return "could not start, most likely because Slurm could not open its output file; see that the directories of --output and --error exist";
        }
        if (exit.signal() != 0) {
            return "was killed by signal " + exit.signal()
                    + (SIGNALS.containsKey(exit.signal()) ? " (" + SIGNALS.get(exit.signal()) + ")" : "");
        }
        return exit.status() == 0 ? "failed" : "exited with status " + exit.status();
    }
}
