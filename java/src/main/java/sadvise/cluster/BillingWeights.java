package sadvise.cluster;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import sadvise.job.Memory;
import sadvise.job.Request;

/**
 * A partition's {@code TRESBillingWeights}.
 *
 * @param perGpuOfType the weights of {@code gres/gpu:TYPE}, by type in lower case
 */
public record BillingWeights(
        double perCpu, double perMib, double perNode, double perGpu, Map<String, Double> perGpuOfType) {
    /** How the weighted resources make one figure, by {@code PriorityFlags}. */
    public enum Formula {
        UNKNOWN,
        SUM,
        MAX_TRES,
        MAX_TRES_GRES
    }

    /** The {@code billing} that Slurm will give a request for one partition; null where that is not sure. */
    public static @Nullable Long unitsOf(Request request, EffectiveRequest effective, Cluster cluster) {
        List<Partition> partitions = cluster.partitionsFor(request);
        PartitionTerms terms = partitions.size() == 1 ? partitions.get(0).terms() : null;
        BillingWeights weights = terms == null ? null : terms.billing();
        return weights == null || !request.otherGres().isEmpty()
                ? null
                : weights.units(
                        effective,
                        request.gpus() == null ? "" : request.gpus().type(),
                        cluster.scheduling().billing());
    }

    private @Nullable Long units(EffectiveRequest effective, String gpuType, Formula formula) {
        ExpectedAllocation held = effective.allocation();
        Memory memory = held.memory();
        if (formula == Formula.UNKNOWN
                || !held.exact()
                || (perMib > 0 && memory == null)
                || (perNode > 0 && !effective.nodesKnown())
                || (held.gpus() > 0 && gpuType.isEmpty() && !perGpuOfType.isEmpty())) {
            return null;
        }
        double cpus = perCpu * held.cpus();
        double mib = memory == null ? 0 : perMib * memory.mib();
        double nodes = perNode * effective.nodes();
        double gpus = perGpu * held.gpus();
        double typed = perGpuOfType.getOrDefault(gpuType.toLowerCase(Locale.ROOT), 0.0) * held.gpus();
        double largest = Math.max(cpus, Math.max(mib, nodes));
        // Slurm drops the fraction.
        return (long)
                switch (formula) {
                    case MAX_TRES -> Math.max(largest, Math.max(gpus, typed));
                    case MAX_TRES_GRES -> largest + gpus + typed;
                    default -> cpus + mib + nodes + gpus + typed;
                };
    }
}
