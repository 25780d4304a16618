package sadvise.estimate.waits;

import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import sadvise.cluster.Cluster;
import sadvise.cluster.EffectiveRequest;
import sadvise.cluster.ExpectedAllocation;
import sadvise.history.Allocation;
import sadvise.job.Memory;
import sadvise.job.Request;
import sadvise.job.TimeLimit;

/** Jobs that are taken to wait alike: those of one partition, and of one step on each of four scales. */
public record SizeClass(String partition, int cpus, int memory, int gpus, int time) {
    private static final long[] CPUS = {1, 4, 16, 64, 256, 1024, 4096};
    private static final long[] MIB_PER_NODE = {16 << 10, 64 << 10, 256 << 10, 1024 << 10};
    private static final long[] GPUS = {0, 1, 2, 4, 8, 32};
    private static final long[] MINUTES = {15, 60, 4 * 60, 12 * 60, 24 * 60, 72 * 60};

    /** Unknown memory counts as the least, and an unknown time limit as the longest. */
    public static SizeClass of(String partition, Allocation held) {
        Memory perNode = held.memoryPerNode();
        Duration limit = held.time();
        return new SizeClass(
                partition,
                step(CPUS, held.cpus()),
                step(MIB_PER_NODE, perNode == null ? 0 : perNode.mib()),
                step(GPUS, held.gpus()),
                step(MINUTES, limit == null ? Long.MAX_VALUE : limit.toMinutes()));
    }

    /** Null for a request that waits for something else than its size: several partitions, or nodes that it picks. */
    public static @Nullable SizeClass of(Request request, EffectiveRequest effective, Cluster cluster) {
        List<String> partitions = cluster.partitionNamesFor(request);
        if (partitions.size() != 1
                || !cluster.isSoleTargetOf(request)
                || !request.reservation().isEmpty()
                || !request.nodeList().isEmpty()
                || !request.constraint().isEmpty()) {
            return null;
        }
        ExpectedAllocation held = effective.allocation();
        Duration time = effective.time();
        return of(
                partitions.get(0),
                new Allocation(
                        held.cpus(),
                        effective.nodes(),
                        held.gpus(),
                        held.memory(),
                        time == null ? null : new TimeLimit.Limited(time)));
    }

    /** The same size in another partition. */
    public SizeClass in(String other) {
        return new SizeClass(other, cpus, memory, gpus, time);
    }

    /** Whether this is in the same partition, and no larger on any scale. */
    boolean isWithin(SizeClass other) {
        return cpus <= other.cpus
                && memory <= other.memory
                && gpus <= other.gpus
                && time <= other.time
                && partition.equals(other.partition);
    }

    boolean isSameSizeAs(SizeClass other) {
        return cpus == other.cpus && memory == other.memory && gpus == other.gpus && time == other.time;
    }

    private static int step(long[] tops, long value) {
        int found = Arrays.binarySearch(tops, value);
        return found >= 0 ? found : -found - 1;
    }
}
