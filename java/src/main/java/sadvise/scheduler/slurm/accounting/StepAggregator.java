package sadvise.scheduler.slurm.accounting;

import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;
import sadvise.history.Allocation;
import sadvise.history.CredibleUsage;
import sadvise.history.Run;
import sadvise.history.RunState;
import sadvise.history.Usage;
import sadvise.job.Memory;

/** Adds up a job's steps: the request is on the job's row, and what was used is on theirs. */
final class StepAggregator {
    private static final int SIGKILL = 9;

    private StepAggregator() {}

    static JobRecord aggregate(JobRecord job, List<Step> recorded) {
        Run run = job.run();
        if (recorded.isEmpty()
                && run.usage().equals(Usage.UNKNOWN)
                && !job.exit().isMemoryKill()) {
            return job;
        }
        StepOverlap overlap = new StepOverlap(recorded, run.elapsed());
        boolean peaksShowKills = !mayBeFullOfCache(run, recorded);
        List<Step> steps = recorded.stream()
                .map(step -> peaksShowKills && wasKilledByPolling(job, step, overlap)
                        ? step.withState(RunState.OUT_OF_MEMORY)
                        : step)
                .toList();
        // A job's state follows its batch step, which may continue after an srun step was killed.
        boolean killed =
                job.exit().isMemoryKill() || steps.stream().anyMatch(step -> step.state() == RunState.OUT_OF_MEMORY);
        RunState state = killed && run.state().hasEnded() ? RunState.OUT_OF_MEMORY : run.state();
        return job.with(CredibleUsage.anywhere(run.withState(state).withUsage(usage(run, steps, overlap))), steps);
    }

    /** Each task's page cache can fill the job's limit in turn, so their peaks add up to more than it with no kill. */
    private static boolean mayBeFullOfCache(Run run, List<Step> steps) {
        Memory limit = run.allocation().memoryPerNode();
        Memory moved = disk(steps);
        return steps.stream().anyMatch(Step::measuredByCgroup)
                && limit != null
                && moved != null
                && moved.exceeds(limit.dividedBy(2));
    }

    private static @Nullable Memory disk(List<Step> steps) {
        return steps.stream()
                .map(Step::disk)
                .filter(Objects::nonNull)
                .reduce(StepAggregator::sum)
                .orElse(null);
    }

    /** Without cgroups, Slurm cancels a step that a sample shows over its limit, and records no cause. */
    private static boolean wasKilledByPolling(JobRecord job, Step step, StepOverlap overlap) {
        boolean killed = step.state() == RunState.CANCELLED
                || (step.state() == RunState.FAILED && step.exit().signal() == SIGKILL);
        boolean byItself = switch (job.run().state()) {
            case FAILED, COMPLETED -> true;
            case CANCELLED -> job.recordedState().endsWith(" by 0");
            default -> false;
        };
        Memory used = step.peak() != null ? step.peakPerNode() : step.largestTask();
        Memory limit = job.run().allocation().memoryPerNode();
        if (!killed || !byItself || step.isExtern() || used == null || limit == null) {
            return false;
        }
        if (used.exceeds(limit)
                || (step.allowed() != null && used.exceeds(step.allowed().dividedBy(step.nodes())))) {
            return true;
        }
        // The job's limit holds for its steps together, and then the batch step is killed too.
        return !step.isLaunched()
                && job.run().state() != RunState.COMPLETED
                && overlap.mostOnOneNode(bytes(Step::peakPerNode)) > limit.bytes();
    }

    private static Usage usage(Run run, List<Step> steps, StepOverlap overlap) {
        // A step's figures reach accounting only when it ends.
        if (!run.state().hasEnded()
                || steps.stream().anyMatch(step -> !step.state().hasEnded())) {
            return Usage.UNKNOWN;
        }
        // A resize can end the record of the steps that are running, and what they use is then never stored.
        boolean afterResize = run.submit() != null
                && run.start() != null
                && run.start().isBefore(run.submit())
                && steps.stream().allMatch(Step::isLaunched);
        if ((afterResize && !steps.isEmpty())
                || steps.stream()
                        .anyMatch(step ->
                                step.state() == RunState.RESIZING && JobRowParser.positive(step.peak()) == null)) {
            return Usage.UNKNOWN;
        }
        Allocation held = run.allocation();
        List<Step> working = steps.stream().filter(step -> !step.isExtern()).toList();
        boolean sampled = working.stream()
                .anyMatch(step -> JobRowParser.positive(step.peak()) != null
                        || JobRowParser.positive(step.largestTask()) != null);
        Memory peak = run.usage().peak();
        Memory perNode = run.usage().peakPerNode();
        if (working.stream().anyMatch(step -> step.peak() == null && step.largestTask() != null)) {
            peak = null;
            perNode = null;
        } else if (sampled) {
            peak = bounded(overlap::most, Step::peak, held.memory());
            perNode = held.nodes() == 1
                    ? peak
                    : bounded(overlap::mostOnOneNode, Step::peakPerNode, held.memoryPerNode())
                            .min(peak);
        }
        boolean gpuMeasured = steps.stream().anyMatch(step -> step.gpuUtilisation() != null);
        return new Usage(
                cpuTime(run, steps, sampled),
                peak,
                perNode,
                workingNodes(held, working, overlap),
                disk(steps),
                gpuMeasured
                        ? (int) Math.min(
                                Integer.MAX_VALUE,
                                overlap.most(step -> Objects.requireNonNullElse(step.gpuUtilisation(), 0)))
                        : null,
                steps.stream().anyMatch(step -> step.gpuMemory() != null)
                        ? new Memory(overlap.most(bytes(Step::gpuMemory)))
                        : null);
    }

    /** The script's own peak need not have come while its steps ran, so adding it does not take a job over its limit. */
    private static Memory bounded(
            ToLongFunction<ToLongFunction<Step>> most,
            Function<Step, @Nullable Memory> figure,
            @Nullable Memory limit) {
        ToLongFunction<Step> bytes = bytes(figure);
        long together = most.applyAsLong(bytes);
        if (limit == null || together <= limit.bytes()) {
            return new Memory(together);
        }
        long launched = most.applyAsLong(step -> step.isLaunched() ? bytes.applyAsLong(step) : 0);
        long script = most.applyAsLong(step -> step.isLaunched() ? 0 : bytes.applyAsLong(step));
        return limit.max(new Memory(Math.max(launched, script)));
    }

    /** The job's row sums its steps. A zero is believed only beside a sample, since sacct -X prints one too. */
    private static @Nullable Duration cpuTime(Run run, List<Step> steps, boolean sampled) {
        Duration stated = run.usage().cpuTime();
        // The batch step is on the row of a resized job's first part, and has the time of every part.
        if (run.state() == RunState.RESIZING
                || (stated == null && steps.stream().anyMatch(step -> step.cpuTime() == null && !step.isExtern()))) {
            return null;
        }
        Duration summed = steps.stream()
                .map(Step::cpuTime)
                .filter(Objects::nonNull)
                .reduce(Duration::plus)
                .orElse(null);
        Duration time =
                stated == null || (summed != null && summed.minus(stated).toSeconds() > 0) ? summed : stated;
        return time != null && time.isZero() && !sampled ? null : time;
    }

    private static @Nullable Integer workingNodes(Allocation held, List<Step> working, StepOverlap overlap) {
        if (working.isEmpty()) {
            return null;
        }
        if (held.nodes() == 1) {
            return 1;
        }
        if (working.stream().anyMatch(step -> step.nodes() == 0)) {
            return null;
        }
        return (int) Math.min(overlap.mostNodes(), held.nodes() > 0 ? held.nodes() : Integer.MAX_VALUE);
    }

    private static ToLongFunction<Step> bytes(Function<Step, @Nullable Memory> figure) {
        return step ->
                Objects.requireNonNullElse(figure.apply(step), Memory.ZERO).bytes();
    }

    /** A sum that stops at the largest value, for figures that are absurd. */
    static Memory sum(Memory a, Memory b) {
        return new Memory((long) ((double) a.bytes() + (double) b.bytes()));
    }
}
