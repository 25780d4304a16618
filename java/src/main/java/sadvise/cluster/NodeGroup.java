package sadvise.cluster;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import sadvise.job.Memory;

/**
 * Nodes that are alike in every way that decides whether a job fits.
 *
 * @param cpus on each node; 0 when unknown
 * @param memory what jobs may use on each node: RealMemory less MemSpecLimit
 * @param partitions empty when the source does not say
 */
public record NodeGroup(
        int count,
        int cpus,
        int threadsPerCore,
        Memory memory,
        List<Gpus> gpus,
        Set<String> features,
        Set<String> partitions,
        Supply supply,
        Set<Unknown> unknown) {
    /** What saved output left out or may have cut short. The group may have more of it than it shows. */
    public enum Unknown {
        COUNT,
        MEMORY,
        GPUS,
        FEATURES
    }

    /**
     * A node's GPUs of one type, which is empty when unnamed.
     *
     * @param memory of each, where the site states it
     */
    public record Gpus(String type, int count, @Nullable Memory memory) {
        public Gpus(String type, int count) {
            this(type, count, null);
        }
    }

    /** How a site describes the nodes. For discovered nodes it is unstated, and judged from their share. */
    public enum Supply {
        UNSTATED,
        COMMON,
        LIMITED,
        RARE
    }

    public NodeGroup {
        gpus = List.copyOf(gpus);
        features = Set.copyOf(features);
        partitions = Set.copyOf(partitions);
        unknown = Set.copyOf(unknown);
    }

    /** Nodes that are fully described. */
    public NodeGroup(
            int count,
            int cpus,
            int threadsPerCore,
            Memory memory,
            List<Gpus> gpus,
            Set<String> features,
            Set<String> partitions,
            Supply supply) {
        this(count, cpus, threadsPerCore, memory, gpus, features, partitions, supply, Set.of());
    }

    NodeGroup withGpuMemory(Map<String, Memory> sizes) {
        List<Gpus> sized = gpus.stream()
                .map(each -> new Gpus(
                        each.type, each.count, sizes.getOrDefault(each.type.toLowerCase(Locale.ROOT), each.memory)))
                .toList();
        return new NodeGroup(count, cpus, threadsPerCore, memory, sized, features, partitions, supply, unknown);
    }

    /** The GPUs of a type on each node; of any type when it is empty. */
    public int gpuCount(String type) {
        return gpus.stream()
                .filter(g -> type.isEmpty() || g.type().equalsIgnoreCase(type))
                .mapToInt(Gpus::count)
                .sum();
    }
}
