package sadvise.cluster;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Cluster-wide settings that decide what a request comes to.
 *
 * @param reservesMemory false when memory only filters nodes, so that asking for less frees none
 * @param wholeNodes whether every job gets whole nodes, as under select/linear
 * @param gres the names of the generic resources that any node has; null when unknown
 * @param release Slurm's, such as 220508 for 22.05.8; 0 when unknown
 */
public record SchedulingConfig(
        MemoryPolicy memory,
        boolean reservesMemory,
        boolean wholeNodes,
        @Nullable Integer maxArraySize,
        CpuPolicy cpus,
        @Nullable Set<String> gres,
        int release,
        BillingWeights.Formula billing) {
    public static final SchedulingConfig UNKNOWN = new SchedulingConfig(MemoryPolicy.NONE, true, false, null);

    /** Settings from a description that is not Slurm's own. */
    public SchedulingConfig(
            MemoryPolicy memory, boolean reservesMemory, boolean wholeNodes, @Nullable Integer maxArraySize) {
        this(memory, reservesMemory, wholeNodes, maxArraySize, CpuPolicy.NONE, null, 0, BillingWeights.Formula.UNKNOWN);
    }
}
