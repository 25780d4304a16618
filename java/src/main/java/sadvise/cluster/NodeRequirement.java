package sadvise.cluster;

import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import sadvise.job.GpuRequest;
import sadvise.job.Memory;
import sadvise.job.Request;

/**
 * The least that one node must have for a request to run, however Slurm spreads its tasks.
 *
 * @param memory null when unknown, or when it takes whatever the node has
 * @param widestLayout the request on the most nodes that it allows
 * @param fullestNode what that layout asks of its fullest node, as a job of one node
 */
public record NodeRequirement(
        int cpus,
        int gpus,
        String gpuType,
        @Nullable Memory memory,
        EffectiveRequest widestLayout,
        Request fullestNode,
        Cluster cluster) {

    public static NodeRequirement of(Request request, Cluster cluster) {
        return among(EligibleNodes.candidates(request, cluster), request, cluster);
    }

    /** The same, for a job that runs on some of these nodes. */
    static NodeRequirement among(List<NodeGroup> groups, Request request, Cluster cluster) {
        EffectiveRequest widest = EffectiveRequest.on(groups, request, cluster);
        if (!widest.nodesKnown()) {
            Integer most = request.maxNodes();
            int nodes = most != null ? most : request.ntasks() != null ? widest.tasks() : widest.gpus();
            widest = EffectiveRequest.on(groups, request.onNodes(nodes), cluster);
        }
        GpuRequest gpus = request.gpus();
        String type = gpus == null ? "" : gpus.type();
        Request fullest = request.onNodes(1).toBuilder()
                .ntasks(widest.tasksPerNode())
                .ntasksPerNode(null)
                .gpus(gpus == null ? null : new GpuRequest(GpuRequest.Scope.NODE, type, widest.gpusPerNode()))
                .build();
        boolean takesAll = request.memory() != null && request.memory().amount().isZero();
        Memory memory =
                takesAll ? null : EffectiveRequest.on(groups, fullest, cluster).memoryPerNode();
        return new NodeRequirement(widest.cpusPerNode(), widest.gpusPerNode(), type, memory, widest, fullest, cluster);
    }

    /** The fullest node on the kind that gives it the least memory. It converts memory back to the user's kind of option. */
    public EffectiveRequest onAnyNode() {
        return EffectiveRequest.of(fullestNode, cluster);
    }

    /** The fullest node on one kind of node, whose CPUs and GPUs may multiply its memory. */
    public EffectiveRequest on(NodeGroup group) {
        return EffectiveRequest.on(List.of(group), fullestNode, cluster);
    }

    /** The CPUs of a node that it may run on; 0 when unknown. */
    public int usableCpus(NodeGroup group) {
        Integer threads = fullestNode.threadsPerCore();
        return threads == null || threads >= group.threadsPerCore()
                ? group.cpus()
                : group.cpus() / group.threadsPerCore() * threads;
    }

    public boolean hasCpus(NodeGroup group) {
        return group.cpus() == 0 || usableCpus(group) >= cpus;
    }

    boolean hasCpusAndGpus(NodeGroup group) {
        return hasCpus(group) && group.gpuCount(gpuType) >= gpus;
    }

    /** Whether it would take the same memory of each of these nodes. */
    public boolean isSameOn(List<NodeGroup> groups) {
        return groups.stream().allMatch(group -> Objects.equals(on(group).memoryPerNode(), memory));
    }

    public boolean fits(NodeGroup group) {
        Memory needed = memory == null ? null : on(group).memoryPerNode();
        return hasCpusAndGpus(group) && (needed == null || !needed.exceeds(group.memory()));
    }
}
