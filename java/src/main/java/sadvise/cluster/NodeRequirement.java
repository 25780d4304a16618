package sadvise.cluster;

import org.jspecify.annotations.Nullable;
import sadvise.job.GpuRequest;
import sadvise.job.Memory;
import sadvise.job.Request;

/**
 * The least that one node must have for a request to run, however Slurm spreads its tasks.
 *
 * @param memory null when unknown, or when it takes whatever the node has
 * @param widestLayout the request on the most nodes that it allows, which converts memory per node back to the user's kind of option
 */
public record NodeRequirement(
        int cpus, int gpus, String gpuType, @Nullable Memory memory, EffectiveRequest widestLayout) {
    public static NodeRequirement of(Request request, Cluster cluster) {
        EffectiveRequest effective = EffectiveRequest.of(request, cluster);
        if (!effective.nodesKnown()) {
            Integer most = request.maxNodes();
            int nodes = most != null ? most : request.ntasks() != null ? effective.tasks() : effective.gpus();
            effective = EffectiveRequest.of(request.onNodes(nodes), cluster);
        }
        GpuRequest gpus = request.gpus();
        return new NodeRequirement(
                effective.cpusPerNode(),
                effective.gpusPerNode(),
                gpus == null ? "" : gpus.type(),
                effective.memoryPerNode(),
                effective);
    }

    public boolean hasCpus(NodeGroup group) {
        return group.cpus() == 0 || group.cpus() >= cpus;
    }

    boolean hasCpusAndGpus(NodeGroup group) {
        return hasCpus(group) && group.gpuCount(gpuType) >= gpus;
    }

    public boolean fits(NodeGroup group) {
        return hasCpusAndGpus(group) && (memory == null || !memory.exceeds(group.memory()));
    }
}
