package sadvise.cluster;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * A partition. A null limit is no limit, and null memory settings fall back on the cluster's.
 *
 * @param exclusive whether every job gets whole nodes
 * @param qos the partition's own QOS, or empty
 * @param nameMayBeCut whether the name fills a column of saved output, and so may be the start of a longer one
 * @param terms null unless scontrol describes the partition
 */
public record Partition(
        String name,
        boolean isDefault,
        @Nullable Duration maxTime,
        @Nullable Duration defaultTime,
        @Nullable Integer maxNodes,
        @Nullable Integer maxCpusPerNode,
        MemoryPolicy memory,
        boolean exclusive,
        PartitionAccess access,
        String qos,
        CpuPolicy cpus,
        boolean nameMayBeCut,
        @Nullable PartitionTerms terms) {

    /** A partition that hands out CPUs as the cluster does. */
    public Partition(
            String name,
            boolean isDefault,
            @Nullable Duration maxTime,
            @Nullable Duration defaultTime,
            @Nullable Integer maxNodes,
            @Nullable Integer maxCpusPerNode,
            MemoryPolicy memory,
            boolean exclusive,
            PartitionAccess access,
            String qos) {
        this(
                name,
                isDefault,
                maxTime,
                defaultTime,
                maxNodes,
                maxCpusPerNode,
                memory,
                exclusive,
                access,
                qos,
                CpuPolicy.NONE,
                false,
                null);
    }

    /** Whether this could be the partition of that name. sacct ends a name that it cut with a plus sign. */
    public boolean mayBeNamed(String wanted) {
        return wanted.equals(name)
                || (nameMayBeCut && wanted.startsWith(name))
                || (wanted.endsWith("+") && name.startsWith(wanted.substring(0, wanted.length() - 1)));
    }

    /** A partition with no limits, open to all. */
    public static Partition named(String name, boolean isDefault) {
        return new Partition(
                name, isDefault, null, null, null, null, MemoryPolicy.NONE, false, PartitionAccess.OPEN, "");
    }
}
