package sadvise.cluster;

import org.jspecify.annotations.Nullable;

/**
 * Cluster-wide settings that decide what a request comes to.
 *
 * @param reservesMemory false when memory only filters nodes, so that asking for less frees none
 * @param wholeNodes whether every job gets whole nodes, as under select/linear
 */
public record Scheduling(
        MemoryPolicy memory,
        boolean reservesMemory,
        boolean wholeNodes,
        @Nullable Integer maxArraySize) {
    public static final Scheduling UNKNOWN = new Scheduling(MemoryPolicy.NONE, true, false, null);
}
