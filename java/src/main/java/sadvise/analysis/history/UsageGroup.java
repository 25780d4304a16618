package sadvise.analysis.history;

import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** The runs with one account, user and partition, or a sum of those, and what the suggestions would gain on them. */
public record UsageGroup(Key key, UsageTotals usage, Savings gain) {
    /** A name is empty where it is unknown, or the group spans them all. */
    public record Key(String account, String user, String partition) {}

    /** The smallest groups. A run counts under its own account, whatever that of its family's other runs. */
    public static List<UsageGroup> of(List<FamilySummary> families) {
        return merged(families.stream()
                .flatMap(family -> family.runs().stream()
                        .map(run -> new UsageGroup(
                                new Key(run.account(), family.user(), run.partition()),
                                UsageTotals.of(run),
                                family.gainOn(run)))));
    }

    /** Sums groups under wider keys, the most wasteful first. */
    public static List<UsageGroup> by(List<UsageGroup> groups, UnaryOperator<Key> wider, UsageTotals whole) {
        return merged(groups.stream().map(group -> new UsageGroup(wider.apply(group.key), group.usage, group.gain)))
                .stream()
                .sorted(Comparator.comparingDouble(group -> -group.usage.shareOf(whole)))
                .toList();
    }

    private static List<UsageGroup> merged(Stream<UsageGroup> groups) {
        Map<Key, UsageGroup> sums = new LinkedHashMap<>();
        groups.forEach(group -> sums.merge(
                group.key, group, (a, b) -> new UsageGroup(a.key, a.usage.plus(b.usage), a.gain.plus(b.gain))));
        return List.copyOf(sums.values());
    }
}
