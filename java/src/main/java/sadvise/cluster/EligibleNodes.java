package sadvise.cluster;

import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import sadvise.job.Memory;
import sadvise.job.Request;
import sadvise.job.User;

/**
 * What the cluster offers a request, whatever memory and time it asks for: the nodes of its partitions that have its
 * features, CPUs and GPUs, and the limits that it must keep within.
 *
 * @param nodes empty when they are unknown, or the request picks nodes in a way that cannot be followed
 * @param limits one for each partition that it may run in
 * @param need what it asks of each node
 */
public record EligibleNodes(List<NodeGroup> nodes, List<JobLimits> limits, NodeRequirement need) {
    /** The nodes with one amount of usable memory. */
    public record Tier(Memory memory, int count) {}

    public static EligibleNodes of(Request request, User user, Cluster cluster) {
        NodeRequirement need = NodeRequirement.of(request, cluster);
        List<NodeGroup> nodes = candidates(request, cluster).stream()
                .filter(need::hasCpusAndGpus)
                .toList();
        List<JobLimits> limits = cluster.partitionsFor(request).stream()
                .map(p -> JobLimits.of(p, request, user, cluster))
                .toList();
        return new EligibleNodes(nodes, limits, need);
    }

    /** The nodes of the request's partitions that have the features it names; none where that is unsure. */
    public static List<NodeGroup> candidates(Request request, Cluster cluster) {
        Optional<FeatureConstraint> constraint = FeatureConstraint.parse(request.constraint());
        if (constraint.isEmpty()
                || !request.nodeList().isEmpty()
                || !request.reservation().isEmpty()) {
            return List.of();
        }
        List<String> names = cluster.partitionNamesFor(request);
        List<NodeGroup> inPartitions = cluster.nodes().stream()
                .filter(group -> names.isEmpty()
                        || group.partitions().isEmpty()
                        || !Collections.disjoint(names, group.partitions()))
                .toList();
        List<NodeGroup> nodes = inPartitions.stream()
                .filter(group -> constraint.get().allows(group.features()))
                .toList();
        boolean unsure =
                inPartitions.stream().anyMatch(group -> !group.unknown().isEmpty())
                        && restsOnUnknown(request, inPartitions, cluster);
        return unsure ? List.of() : nodes;
    }

    /** Whether what saved output leaves unknown could decide where a request fits, or on how many nodes. */
    private static boolean restsOnUnknown(Request request, List<NodeGroup> nodes, Cluster cluster) {
        NodeRequirement need = NodeRequirement.among(nodes, request, cluster);
        return nodes.stream()
                .anyMatch(group -> group.unknown().stream().anyMatch(unknown -> switch (unknown) {
                    case COUNT -> nodes.stream().anyMatch(need::fits);
                    case MEMORY -> need.hasCpusAndGpus(group) && (need.memory() == null || !need.fits(group));
                    case GPUS -> group.gpuCount(need.gpuType()) < need.gpus();
                    case FEATURES -> !request.constraint().isEmpty();
                }));
    }

    /** The memory sizes on offer, smallest first. */
    public List<Tier> tiers() {
        Map<Memory, Integer> counts = new TreeMap<>();
        nodes.forEach(group -> counts.merge(group.memory(), group.count(), Integer::sum));
        return counts.entrySet().stream()
                .map(tier -> new Tier(tier.getKey(), tier.getValue()))
                .toList();
    }

    public int count() {
        return countWith(Memory.ZERO);
    }

    /** How many of the nodes have at least this much memory. */
    public int countWith(Memory memory) {
        return nodes.stream()
                .filter(group -> !memory.exceeds(group.memory()))
                .mapToInt(NodeGroup::count)
                .sum();
    }

    /** The most memory per node that the request could get, or null when unknown. */
    public @Nullable Memory largestMemory() {
        // A node with more CPUs or GPUs multiplies the same option into more memory.
        Memory node = nodes.stream()
                .map(group -> group.memory()
                        .times(Math.min(
                                1,
                                need.onAnyNode().unitsPerNode()
                                        / (double) need.on(group).unitsPerNode())))
                .max(Comparator.naturalOrder())
                .orElse(null);
        Memory allowed = highestLimit(limit -> limit.perNode().memory());
        boolean mayBeLarger = nodes.stream().anyMatch(group -> group.unknown().contains(NodeGroup.Unknown.MEMORY));
        return node == null || mayBeLarger ? allowed : allowed == null ? node : node.min(allowed);
    }

    /** The longest time that the request could get, or null when there is no known limit. */
    public @Nullable Duration maxTime() {
        return highestLimit(JobLimits::time);
    }

    private <T extends Comparable<T>> @Nullable T highestLimit(Function<JobLimits, @Nullable T> limitOf) {
        T highest = null;
        for (JobLimits each : limits) {
            T limit = limitOf.apply(each);
            if (limit == null) {
                return null;
            }
            highest = highest == null || limit.compareTo(highest) > 0 ? limit : highest;
        }
        return highest;
    }
}
