package sadvise.cluster;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import sadvise.job.Memory;
import sadvise.job.MemoryRequest;
import sadvise.job.Request;

/** Works out what a job holds on each kind of node that it may get, and keeps what is true of them all. */
final class AllocationForecast {
    private final NodeShare.Demand demand;
    private final @Nullable MemoryRequest asked;
    private final NodeShare share;
    private final List<Memory> nodeSizes = new ArrayList<>();
    private final boolean takesAllMemory;
    private final boolean exact;

    /** @param asked the job's memory option or the default, or null if there is neither */
    AllocationForecast(
            Request request,
            Cluster cluster,
            List<Partition> partitions,
            List<NodeGroup> groups,
            NodeShare.Demand demand,
            @Nullable MemoryRequest asked) {
        this.demand = demand;
        this.asked = asked;
        SchedulingConfig config = cluster.scheduling();
        NodeShare least = null;
        for (Partition partition : partitions) {
            for (NodeGroup group : groups) {
                if (isIn(partition, group) && (groups.size() == 1 || mayRunOn(group, request))) {
                    NodeShare each = NodeShare.of(
                            request,
                            demand,
                            group,
                            partition.cpus().orElse(config.cpus()),
                            EffectiveRequest.takesWholeNodes(request, partition, cluster));
                    least = least == null ? each : least.orElse(each);
                    nodeSizes.add(group.memory());
                }
            }
        }
        long cpus = demand.cpus(demand.taskCpus());
        share = least != null ? least : new NodeShare(cpus, cpus, demand.gpus(), false);
        Partition first = partitions.get(0);
        MemoryRequest max = first.memory().orElse(config.memory()).max();
        // Only Slurm's own config proves that there is no default.
        takesAllMemory = asked == null
                ? config.release() > 0 && config.reservesMemory() && max == null
                : asked.amount().isZero();
        exact = share.exact()
                && !hasUnknownLayout(request)
                && partitions.stream()
                        .allMatch(each -> each.memory().equals(first.memory())
                                && each.cpus().equals(first.cpus()))
                && (takesAllMemory ? nodesAreAlike() : asked != null)
                && (demand.nodesKnown()
                        || (asked != null && asked.kind() == MemoryRequest.Kind.PER_CPU && !takesAllMemory))
                && !addsCpus(max);
    }

    /** The memory option, where {@code --mem=0} has a known size. */
    @Nullable
    MemoryRequest memory() {
        if (asked == null || !takesAllMemory) {
            return asked;
        }
        return asked.kind() == MemoryRequest.Kind.PER_NODE && nodesAreAlike()
                ? MemoryRequest.perNode(nodeSizes.get(0))
                : null;
    }

    ExpectedAllocation allocation() {
        return new ExpectedAllocation(
                count(share.cpus()), count(share.usableCpus()), count(share.gpus()), totalMemory(), exact);
    }

    private @Nullable Memory totalMemory() {
        if (takesAllMemory) {
            return nodeSizes.stream()
                    .reduce(Memory::min)
                    .map(size -> size.times(demand.nodes()))
                    .orElse(null);
        }
        return asked == null
                ? null
                : asked.amount()
                        .times(
                                switch (asked.kind()) {
                                    case PER_NODE -> demand.nodes();
                                    case PER_CPU -> count(share.usableCpus());
                                    case PER_GPU -> Math.max(1, count(share.gpus()));
                                });
    }

    /** Above MaxMemPerCPU Slurm rewrites the request, and each release does so in its own way. */
    private boolean addsCpus(@Nullable MemoryRequest max) {
        Memory total = totalMemory();
        if (max == null || max.kind() != MemoryRequest.Kind.PER_CPU || total == null) {
            return false;
        }
        return (asked != null && asked.kind() == MemoryRequest.Kind.PER_CPU && !takesAllMemory)
                ? asked.amount().exceeds(max.amount())
                : total.exceeds(max.amount().times((double) demand.nodes() * demand.taskCpus()));
    }

    /** Releases differ on {@code --mincpus} for several tasks. */
    private boolean hasUnknownLayout(Request request) {
        Integer least = request.minCpus();
        return request.layout().custom() || (least != null && least > demand.taskCpus() && demand.tasks() > 1);
    }

    private boolean nodesAreAlike() {
        return nodeSizes.stream().distinct().count() == 1 && !nodeSizes.get(0).isZero();
    }

    private boolean mayRunOn(NodeGroup group, Request request) {
        int nodes = demand.nodes();
        long cpus = demand.nodesKnown() ? demand.cpus(demand.taskCpus()) / nodes : demand.taskCpus();
        int gpus = demand.nodesKnown() ? demand.gpus() / nodes : Math.min(1, demand.gpus());
        return (group.cpus() == 0 || group.cpus() >= cpus)
                && group.gpuCount(request.gpus() == null ? "" : request.gpus().type()) >= gpus;
    }

    private static boolean isIn(Partition partition, NodeGroup group) {
        return partition.name().isEmpty()
                || group.partitions().isEmpty()
                || group.partitions().contains(partition.name());
    }

    private static int count(long value) {
        return (int) Math.min(1 << 30, value);
    }
}
