package sadvise.scheduler.slurm.discovery;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import sadvise.cluster.NodeGroup;
import sadvise.job.Memory;

/** One node, or several alike whose names are unknown. */
record Node(
        int count,
        int cpus,
        int threadsPerCore,
        Memory memory,
        List<NodeGroup.Gpus> gpus,
        Set<String> features,
        Set<String> partitions,
        Set<NodeGroup.Unknown> unknown) {
    Node alsoIn(Set<String> more) {
        Set<String> all = new HashSet<>(partitions);
        all.addAll(more);
        return new Node(count, cpus, threadsPerCore, memory, gpus, features, all, unknown);
    }

    Node single() {
        return new Node(1, cpus, threadsPerCore, memory, gpus, features, partitions, unknown);
    }

    NodeGroup group(int size) {
        return new NodeGroup(
                size, cpus, threadsPerCore, memory, gpus, features, partitions, NodeGroup.Supply.UNSTATED, unknown);
    }
}
