package sadvise.cluster;

import java.util.List;
import org.jspecify.annotations.Nullable;
import sadvise.job.GpuRequest;
import sadvise.job.Memory;
import sadvise.job.Request;

/**
 * The least that one node must have for a request to run, however Slurm spreads its tasks.
 *
 * @param memory null when unknown, or when it takes whatever the node has
 * @param widestLayout the request on the most nodes that it allows, which converts memory per node back to the user's kind of option
 * @param widest that request as options
 */
public record NodeRequirement(
        int cpus,
        int gpus,
        String gpuType,
        @Nullable Memory memory,
        EffectiveRequest widestLayout,
        Request widest,
        Cluster cluster) {

    public static NodeRequirement of(Request request, Cluster cluster) {
        EffectiveRequest effective = EffectiveRequest.of(request, cluster);
        Request widest = request;
        if (!effective.nodesKnown()) {
            Integer most = request.maxNodes();
            widest = request.onNodes(
                    most != null ? most : request.ntasks() != null ? effective.tasks() : effective.gpus());
            effective = EffectiveRequest.of(widest, cluster);
        }
        GpuRequest gpus = request.gpus();
        boolean takesAll = request.memory() != null && request.memory().amount().isZero();
        return new NodeRequirement(
                effective.cpusPerNode(),
                effective.gpusPerNode(),
                gpus == null ? "" : gpus.type(),
                takesAll ? null : effective.memoryPerNode(),
                effective,
                widest,
                cluster);
    }

    /** The widest layout on one kind of node, whose CPUs and GPUs may multiply its memory. */
    public EffectiveRequest on(NodeGroup group) {
        return EffectiveRequest.on(List.of(group), widest, cluster);
    }

    /** The CPUs of a node that it may run on; 0 when unknown. */
    public int usableCpus(NodeGroup group) {
        Integer threads = widest.threadsPerCore();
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

    public boolean fits(NodeGroup group) {
        Memory needed = memory == null ? null : on(group).memoryPerNode();
        return hasCpusAndGpus(group) && (needed == null || !needed.exceeds(group.memory()));
    }
}
