package sadvise.cluster;

import org.jspecify.annotations.Nullable;

/**
 * Cluster-wide settings that decide what a request comes to.
 *
 * @param reservesMemory false when memory only filters nodes, so that asking for less frees none
 * @param wholeNodes whether every job gets whole nodes, as under select/linear
 */
public record SchedulingConfig(
        MemoryPolicy memory,
        boolean reservesMemory,
        boolean wholeNodes,
        @Nullable Integer maxArraySize) {
    public static final SchedulingConfig UNKNOWN = new SchedulingConfig(MemoryPolicy.NONE, true, false, null);
}
