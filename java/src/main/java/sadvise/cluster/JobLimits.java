package sadvise.cluster;

import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sadvise.job.Memory;
import sadvise.job.MemoryRequest;
import sadvise.job.Request;
import sadvise.job.User;

/**
 * The limits on one job in one partition, with those of the partition's QOS and the job's QOS folded in.
 *
 * @param time null when there is none
 * @param timeSource what sets that limit, such as {@code partition short} or {@code QOS debug}
 * @param perUser what all of a user's running jobs may hold
 * @param memoryPerCpu MaxMemPerCPU, above which Slurm adds CPUs instead of refusing
 */
public record JobLimits(
        Partition partition,
        @Nullable Duration time,
        String timeSource,
        Qos.Tres perJob,
        Qos.Tres perNode,
        Qos.Tres perUser,
        @Nullable Memory memoryPerCpu) {

    public static JobLimits of(Partition partition, Request request, User user, Cluster cluster) {
        Optional<Qos> own = cluster.qos(user.qosFor(request));
        Optional<Qos> shared = cluster.qos(partition.qos());
        // Each limit comes from the first QOS that sets it: the partition's, unless the job's overrides it.
        List<Qos> order = (has(own, "OverPartQOS") ? Stream.of(own, shared) : Stream.of(shared, own))
                .flatMap(Optional::stream)
                .toList();

        Duration time = has(own, "PartitionTimeLimit") ? null : partition.maxTime();
        String timeSource = "partition " + partition.name();
        Qos timed =
                order.stream().filter(qos -> qos.maxWall() != null).findFirst().orElse(null);
        if (timed != null && !Objects.equals(least(time, timed.maxWall()), time)) {
            time = timed.maxWall();
            timeSource = "QOS " + timed.name();
        }

        MemoryRequest cap =
                partition.memory().orElse(cluster.scheduling().memory()).max();
        Memory capAmount = cap == null || cap.amount().isZero() ? null : cap.amount();
        boolean perCpu = cap != null && cap.kind() == MemoryRequest.Kind.PER_CPU;
        Qos.Tres perUser = first(order, Qos::perUser);
        Qos.Tres partitionJob =
                new Qos.Tres(null, null, has(own, "PartitionMaxNodes") ? null : partition.maxNodes(), null);
        Qos.Tres partitionNode = new Qos.Tres(partition.maxCpusPerNode(), perCpu ? null : capAmount, null, null);
        return new JobLimits(
                partition,
                time,
                timeSource,
                tightest(tightest(first(order, Qos::perJob), perUser), partitionJob),
                tightest(first(order, Qos::perNode), partitionNode),
                perUser,
                perCpu ? capAmount : null);
    }

    private static boolean has(Optional<Qos> qos, String flag) {
        return qos.isPresent() && qos.get().flags().contains(flag);
    }

    private static Qos.Tres first(List<Qos> order, Function<Qos, Qos.Tres> limits) {
        Qos.Tres found = Qos.Tres.NONE;
        for (Qos qos : order) {
            Qos.Tres next = limits.apply(qos);
            found = new Qos.Tres(
                    either(found.cpus(), next.cpus()),
                    either(found.memory(), next.memory()),
                    either(found.nodes(), next.nodes()),
                    either(found.gpus(), next.gpus()));
        }
        return found;
    }

    private static Qos.Tres tightest(Qos.Tres a, Qos.Tres b) {
        return new Qos.Tres(
                least(a.cpus(), b.cpus()),
                least(a.memory(), b.memory()),
                least(a.nodes(), b.nodes()),
                least(a.gpus(), b.gpus()));
    }

    private static <T> @Nullable T either(@Nullable T first, @Nullable T second) {
        return first != null ? first : second;
    }

    private static <T extends Comparable<T>> @Nullable T least(@Nullable T a, @Nullable T b) {
        return a == null ? b : b == null || a.compareTo(b) <= 0 ? a : b;
    }
}
