package sadvise.cluster;

import org.jspecify.annotations.Nullable;

/**
 * How Slurm hands out CPUs, as set for the cluster or for one partition. Null means not set there.
 *
 * @param defaultPerGpu DefCpuPerGPU
 */
public record CpuPolicy(@Nullable Unit unit, @Nullable Integer defaultPerGpu) {
    public static final CpuPolicy NONE = new CpuPolicy(null, null);

    /** The smallest part of a node that a job can hold, from {@code SelectTypeParameters}. */
    public enum Unit {
        CPU,
        CORE,
        /** Cores, which no two tasks share: {@code CR_ONE_TASK_PER_CORE}. */
        CORE_PER_TASK,
        SOCKET
    }

    public CpuPolicy orElse(CpuPolicy fallback) {
        // A partition can choose cores, but only the cluster can give each task its own.
        boolean inherits = unit == null || (unit == Unit.CORE && fallback.unit == Unit.CORE_PER_TASK);
        return new CpuPolicy(
                inherits ? fallback.unit : unit, defaultPerGpu != null ? defaultPerGpu : fallback.defaultPerGpu);
    }
}
