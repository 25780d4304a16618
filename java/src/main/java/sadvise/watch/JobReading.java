package sadvise.watch;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sadvise.job.Memory;
import sadvise.scheduler.slurm.Sstat.Sample;
import sadvise.scheduler.slurm.Sstat.Spread;

/**
 * The sums over a job's running steps at one time.
 *
 * @param steps a hash of their ids: sums over different steps cannot be compared
 * @param nodes how many have any step
 * @param workingNodes how many have a step other than the extern one
 * @param externCpuSeconds the work of ssh sessions that Slurm has adopted
 * @param gpu null unless the steps have GPU figures
 */
record JobReading(
        Instant at,
        long steps,
        int nodes,
        int workingNodes,
        double cpuSeconds,
        double externCpuSeconds,
        Memory disk,
        Memory memory,
        @Nullable Gpu gpu) {
    /** An idle shell or notebook server stays under these, on each node. */
    private static final double IDLE_CORES = 0.02;

    private static final long IDLE_BYTES_PER_SECOND = 50_000;

    /**
     * GPU figures.
     *
     * @param usedBy a hash of the ids of the steps that have shown any use
     * @param neverHeldMemory whether GPU memory is tracked, and no process of these steps has had any
     */
    record Gpu(double percent, double peakPercent, double bytes, long usedBy, boolean neverHeldMemory) {}

    /** Null unless every step was measured: any process has some memory. */
    static @Nullable JobReading of(List<Sample> steps, Instant at) {
        List<Sample> working = steps.stream().filter(step -> !step.isExtern()).toList();
        List<Sample> required = working.isEmpty() ? steps : working;
        if (steps.isEmpty()
                || required.stream().anyMatch(step -> step.memoryBytes().total() <= 0)) {
            return null;
        }
        double cpuSeconds = sum(steps, Sample::cpuSeconds);
        return new JobReading(
                at,
                hashOfIds(steps.stream()),
                countNodes(steps),
                countNodes(working),
                cpuSeconds,
                cpuSeconds - sum(working, Sample::cpuSeconds),
                steps.stream().map(Sample::disk).reduce(Memory.ZERO, Memory::plus),
                new Memory((long) sum(steps, Sample::memoryBytes)),
                required.stream().anyMatch(step -> step.gpuPercent() == null)
                        ? null
                        : new Gpu(
                                sum(steps, Sample::gpuPercent),
                                figures(steps, Sample::gpuPercent)
                                        .mapToDouble(Spread::most)
                                        .sum(),
                                sum(steps, Sample::gpuBytes),
                                hashOfIds(steps.stream().filter(JobReading::hasUsedGpu)),
                                required.stream().allMatch(step -> step.gpuBytes() != null)
                                        && figures(steps, Sample::gpuBytes)
                                                .allMatch(bytes -> bytes.total() == 0 && bytes.most() == 0)));
    }

    /** A counter that has fallen counts as work: a process has ended. */
    boolean hasWorkedSince(JobReading before) {
        return exceedsIdleCpu(cpuSeconds - before.cpuSeconds, before)
                || Math.abs(disk.bytes() - before.disk.bytes()) > IDLE_BYTES_PER_SECOND * nodeSecondsSince(before);
    }

    boolean externHasWorkedSince(JobReading before) {
        return exceedsIdleCpu(externCpuSeconds - before.externCpuSeconds, before);
    }

    /** sstat gives whole seconds. */
    private boolean exceedsIdleCpu(double seconds, JobReading before) {
        return Math.abs(seconds) > 1 + IDLE_CORES * nodeSecondsSince(before);
    }

    private double nodeSecondsSince(JobReading before) {
        return nodes * (Duration.between(before.at, at).toMillis() / 1000.0);
    }

    private static long hashOfIds(Stream<Sample> steps) {
        return steps.map(Sample::step).sorted().toList().hashCode();
    }

    private static boolean hasUsedGpu(Sample step) {
        Spread percent = step.gpuPercent();
        return percent != null && percent.most() > 0;
    }

    private static int countNodes(List<Sample> steps) {
        return (int)
                steps.stream().flatMap(step -> step.nodes().stream()).distinct().count();
    }

    private static double sum(List<Sample> steps, Function<Sample, @Nullable Spread> figure) {
        return figures(steps, figure).mapToDouble(Spread::total).sum();
    }

    private static Stream<Spread> figures(List<Sample> steps, Function<Sample, @Nullable Spread> figure) {
        return steps.stream().map(figure).filter(Objects::nonNull);
    }
}
