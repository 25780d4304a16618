package sadvise.analysis.job;

import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import sadvise.cluster.AccountingConfig;
import sadvise.estimate.evidence.CpuUse;
import sadvise.estimate.evidence.DiskUse;
import sadvise.estimate.evidence.RunValidity;
import sadvise.history.Allocation;
import sadvise.history.Run;
import sadvise.history.RunState;
import sadvise.history.Usage;
import sadvise.job.Memory;
import sadvise.job.Plural;
import sadvise.rule.Thresholds;

/** What held a job back, or was wasted on it. */
public record JobVerdict(Kind kind, String reason) {
    private static final double WELL_USED_CPU = 0.7;
    private static final double WELL_USED_MEMORY = 0.6;
    private static final double BUSY_GPU = 0.5;

    private static final double NEXT_TO_NOTHING = 0.05;

    /** The verdicts, by the words that users read. */
    public enum Kind {
        WELL_SIZED("well sized"),
        CPU_BOUND("CPU-bound"),
        MEMORY_BOUND("memory-bound"),
        IO_BOUND("I/O-bound"),
        GPU_BOUND("GPU-bound"),
        IDLE("idle"),
        PENDING("pending"),
        UNKNOWN("unknown");

        private final String label;

        Kind(String label) {
            this.label = label;
        }

        public String label() {
            return label;
        }
    }

    /** @param chosenCpus the CPUs that it could have been expected to keep busy */
    static JobVerdict of(
            Run run, JobEfficiency used, int chosenCpus, Thresholds thresholds, AccountingConfig accounting) {
        if (run.state() == RunState.OUT_OF_MEMORY) {
            return new JobVerdict(Kind.MEMORY_BOUND, "it was killed for memory");
        }
        Double cpu = used.cpu().share();
        Double busy = run.busyCpus();
        Duration elapsed = run.elapsed();
        JobVerdict byGpu = elapsed == null ? null : byGpu(run, used, elapsed);
        if (byGpu != null) {
            return byGpu;
        }
        if (cpu == null || busy == null || elapsed == null) {
            return new JobVerdict(
                    Kind.UNKNOWN, "its use of CPUs is unknown, as " + used.cpu().text());
        }
        if (elapsed.toSeconds() < CpuUse.SHORTEST_SECONDS) {
            return new JobVerdict(
                    Kind.UNKNOWN, Plural.of(elapsed.toSeconds(), "second") + " of running are too few to judge");
        }
        Allocation held = run.allocation();
        if (held.nodes() > 1
                && Objects.equals(run.usage().workingNodes(), 1)
                && busy <= CpuUse.ONE_CORE * held.cpus() / held.nodes()) {
            return new JobVerdict(Kind.IDLE, "only one node of " + held.nodes() + " did any work that Slurm sees");
        }
        Double memory = used.memory().share();
        if (memory != null
                && memory > thresholds.memNearLimit()
                && accounting.pageCache() == AccountingConfig.PageCache.NOT_COUNTED) {
            return new JobVerdict(Kind.MEMORY_BOUND, "it came close to its memory limit");
        }
        if (held.gpus() == 0 && DiskUse.leavesCpusIdle(busy, busy, held.cpus()) && DiskUse.isHeavy(run)) {
            return new JobVerdict(
                    Kind.IO_BOUND,
                    "it read and wrote " + run.usage().disk()
                            + " with little use of its CPUs, so more cores will not help");
        }
        if (busy / chosenCpus < thresholds.cpuIdle()) {
            return ofIdleCpus(held, busy);
        }
        if (run.state() == RunState.TIMEOUT) {
            return new JobVerdict(Kind.CPU_BOUND, "its CPUs were at work until its time ran out");
        }
        boolean needsItsMemory =
                used.memory().isAbove(WELL_USED_MEMORY) && !RunValidity.mayBeMostlyCache(run, 0, accounting);
        if (needsItsMemory && cpu > WELL_USED_CPU) {
            return new JobVerdict(Kind.WELL_SIZED, "it used over 70% of its CPUs and over 60% of its memory");
        }
        if (needsItsMemory && used.memory().isAbove(cpu) && !used.memory().isAbove(thresholds.memNearLimit())) {
            return new JobVerdict(Kind.MEMORY_BOUND, "it used more of its memory than of its CPUs");
        }
        return new JobVerdict(
                Kind.CPU_BOUND,
                "its CPUs were " + (cpu > WELL_USED_CPU ? "busy" : "at work")
                        + (memory == null || memory > WELL_USED_MEMORY ? "" : ", with memory to spare"));
    }

    private static @Nullable JobVerdict byGpu(Run run, JobEfficiency used, Duration elapsed) {
        ResourceUse gpu = used.gpu();
        if (gpu == null || gpu.share() == null) {
            return null;
        }
        Memory memory = run.usage().gpuMemory();
        if (gpu.share() == 0
                && (memory == null || memory.isZero())
                && elapsed.toSeconds() >= Usage.SHORTEST_GPU_SECONDS) {
            return new JobVerdict(Kind.IDLE, "no sample shows work on a GPU");
        }
        if (gpu.isAbove(BUSY_GPU)) {
            return new JobVerdict(Kind.GPU_BOUND, "its GPUs were busy");
        }
        return gpu.share() > 0 && !used.cpu().isAbove(WELL_USED_CPU)
                ? new JobVerdict(Kind.IDLE, "even at their busiest, its GPUs were no more than half used")
                : null;
    }

    private static JobVerdict ofIdleCpus(Allocation held, double busy) {
        if (held.gpus() > 0) {
            return new JobVerdict(
                    Kind.UNKNOWN, "its CPUs were mostly idle, and accounting does not show what its GPUs did");
        }
        if (busy < NEXT_TO_NOTHING) {
            return new JobVerdict(Kind.IDLE, "it used next to no CPU time, so it was waiting for something");
        }
        if (busy <= CpuUse.ONE_CORE && held.cpus() > 1) {
            return new JobVerdict(Kind.IDLE, "no more than one core of " + held.cpus() + " was busy");
        }
        return new JobVerdict(
                Kind.IDLE,
                "only " + JobEfficiency.busy(busy) + " of " + Plural.of(held.cpus(), "CPU")
                        + (held.cpus() == 1 ? " was" : " were") + " busy");
    }
}
