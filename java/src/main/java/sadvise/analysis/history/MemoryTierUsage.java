package sadvise.analysis.history;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sadvise.analysis.replay.ReplayOutcome;
import sadvise.cluster.Cluster;
import sadvise.cluster.NodeGroup;
import sadvise.estimate.Resource;
import sadvise.history.ResourceAmounts;
import sadvise.history.Run;
import sadvise.job.Memory;

/**
 * Where runs' memory per node falls among the sizes of node. Only runs with both a request and a peak count.
 *
 * @param fromNodes false when the nodes are unknown, so that the sizes are powers of two
 */
public record MemoryTierUsage(List<Tier> tiers, boolean fromNodes) {
    /** Sizes this close, such as a few megabytes apart after a firmware update, are one tier. */
    private static final double SAME_SIZE = 1.02;

    /**
     * The runs for which one size is the smallest that holds them.
     *
     * @param size null for runs that no node holds
     * @param nodes how many nodes are at least this large
     * @param asked runs by their request
     * @param needed runs by their peak
     */
    public record Tier(@Nullable Memory size, int nodes, long asked, long needed) {}

    /** No tiers if no run has both figures. */
    public static MemoryTierUsage of(List<Run> all, Cluster cluster) {
        List<Run> runs = all.stream()
                .filter(run -> ReplayOutcome.of(run, Resource.MEMORY, ResourceAmounts.NONE) != null)
                .toList();
        boolean counted = cluster.nodes().stream()
                .map(NodeGroup::unknown)
                .noneMatch(unknown ->
                        unknown.contains(NodeGroup.Unknown.COUNT) || unknown.contains(NodeGroup.Unknown.MEMORY));
        List<Memory> known = cluster.nodes().stream()
                .filter(group -> counted)
                .map(NodeGroup::memory)
                .filter(size -> !size.isZero())
                .distinct()
                .sorted()
                .toList();
        if (runs.isEmpty()) {
            return new MemoryTierUsage(List.of(), !known.isEmpty());
        }
        List<Memory> sizes = known.isEmpty()
                ? powersOfTwo(runs)
                : IntStream.range(0, known.size())
                        .filter(i -> i == known.size() - 1 || known.get(i + 1).ratioTo(known.get(i)) > SAME_SIZE)
                        .mapToObj(known::get)
                        .toList();
        long[] asked = new long[sizes.size() + 1];
        long[] needed = new long[sizes.size() + 1];
        for (Run run : runs) {
            asked[tierIndex(Resource.MEMORY.asked(run), sizes)]++;
            needed[tierIndex(Math.min(Resource.MEMORY.asked(run), Resource.MEMORY.needed(run)), sizes)]++;
        }
        List<Tier> tiers = new ArrayList<>();
        for (int i = 0; i < sizes.size(); i++) {
            Memory below = i == 0 ? Memory.ZERO : sizes.get(i - 1);
            tiers.add(new Tier(
                    sizes.get(i),
                    cluster.nodes().stream()
                            .filter(group -> group.memory().exceeds(below))
                            .mapToInt(NodeGroup::count)
                            .sum(),
                    asked[i],
                    needed[i]));
        }
        if (asked[sizes.size()] > 0) {
            tiers.add(new Tier(null, 0, asked[sizes.size()], needed[sizes.size()]));
        }
        return new MemoryTierUsage(tiers, !known.isEmpty());
    }

    private static int tierIndex(double mib, List<Memory> sizes) {
        int place = 0;
        while (place < sizes.size() && sizes.get(place).mib() < mib) {
            place++;
        }
        return place;
    }

    private static List<Memory> powersOfTwo(List<Run> runs) {
        double largest = runs.stream().mapToDouble(Resource.MEMORY::asked).max().orElse(0);
        return Stream.iterate(1L, gib -> gib == 1 || gib * 512 < largest, gib -> gib * 2)
                .map(Memory::ofGib)
                .toList();
    }
}
