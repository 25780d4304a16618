package sadvise.report;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import sadvise.history.Run;
import sadvise.render.Safe;
import sadvise.summary.Kind;
import sadvise.summary.Use;

/** The parts of the page that rank waste: by kind of job, and for a site by user, account and partition. */
final class WasteSections {

    private static final int MOST_BARS = 10;

    private record Group(String name, Use use) {}

    private WasteSections() {}

    /** From kinds that are already ranked. */
    static Section byKind(List<Kind> kinds, Use whole, boolean site, Function<Kind, String> naming) {
        List<Grid.Column<Kind>> columns = new ArrayList<>(List.of(Grid.Column.text("Job", Kind::name)));
        if (site) {
            columns.add(Grid.Column.word("User", Kind::user));
        }
        columns.add(Grid.Column.count("Runs", kind -> kind.use().runs()));
        columns.add(Grid.Column.share("Share of waste", kind -> kind.use().shareOf(whole)));
        if (whole.memory().isKnown()) {
            columns.add(Grid.Column.number("Memory asked", kind -> kind.memory().asked(), Numbers::memory));
            columns.add(Grid.Column.number("Highest peak", kind -> kind.memory().most(), Numbers::memory));
        }
        columns.add(Grid.Column.number("Time asked", kind -> kind.time().asked(), Numbers::time));
        columns.add(Grid.Column.number("Longest run", kind -> kind.time().most(), Numbers::time));
        columns.add(Grid.Column.number("CPUs asked", kind -> kind.cpus().asked(), Numbers::amount));
        if (whole.cpu().isKnown()) {
            columns.add(Grid.Column.number("Most busy", kind -> kind.cpus().most(), Numbers::amount));
        }
        columns.add(Grid.Column.count("Kills", kind -> kind.use().kills()));
        columns.add(Grid.Column.options("Suggested", Kind::suggested));
        return new Section(
                "kinds",
                "Waste by kind of job",
                "\"Asked\" is the latest run's request, with memory per node. The suggestion is the advice that this request would get now.",
                bars(
                        "kind of job",
                        kinds.stream()
                                .limit(MOST_BARS)
                                .map(kind -> new Group(naming.apply(kind), kind.use()))
                                .toList(),
                        whole),
                List.of(Grid.of(
                        caption(kinds.size(), "kinds of job"),
                        kinds.stream().limit(Grid.MOST_ROWS).toList(),
                        columns)));
    }

    /** Waste by one field of the runs, such as "user". */
    static Section by(String field, Function<Run, String> key, List<Run> runs, Use whole) {
        Map<String, Use> sums = new TreeMap<>();
        runs.forEach(run -> sums.merge(key.apply(run), Use.of(run), Use::plus));
        String title = "Waste by " + field;
        if (sums.keySet().equals(Set.of(""))) {
            return Section.empty(field, title, "The history does not give each job's " + field + ".");
        }
        List<Group> groups = sums.entrySet().stream()
                .map(sum -> new Group(sum.getKey().isEmpty() ? "(none)" : sum.getKey(), sum.getValue()))
                .sorted(Comparator.comparingDouble(group -> -group.use().shareOf(whole)))
                .toList();
        List<Grid.Column<Group>> columns = new ArrayList<>(List.of(
                Grid.Column.text(field.substring(0, 1).toUpperCase(Locale.ROOT) + field.substring(1), Group::name),
                Grid.Column.count("Jobs", group -> group.use().runs()),
                Grid.Column.number("CPU-hours", group -> group.use().cpuHours(), Numbers::amount),
                Grid.Column.share("Share of waste", group -> group.use().shareOf(whole))));
        for (Use.Measure measure : Use.Measure.values()) {
            if (measure.of(whole).isKnown()) {
                columns.add(Grid.Column.share(
                        measure.title() + " used",
                        group -> measure.of(group.use()).efficiency()));
                columns.add(Grid.Column.number(
                        measure.title() + " unused (" + measure.unit() + ")",
                        group -> measure.of(group.use()).unused(),
                        Numbers::amount));
            }
        }
        columns.add(Grid.Column.count("Memory kills", group -> group.use().memoryKills()));
        columns.add(Grid.Column.count("Timeouts", group -> group.use().timeouts()));
        return new Section(
                field,
                title,
                "",
                groups.size() > 1 ? bars(field, groups.stream().limit(MOST_BARS).toList(), whole) : List.of(),
                List.of(Grid.of(
                        caption(groups.size(), field + "s"),
                        groups.stream().limit(Grid.MOST_ROWS).toList(),
                        columns)));
    }

    private static String caption(int count, String plural) {
        return count > Grid.MOST_ROWS
                ? "The " + Grid.MOST_ROWS + " most wasteful of " + Numbers.count(count) + " " + plural
                : "All " + plural + " (" + count + ")";
    }

    private static List<Chart> bars(String what, List<Group> groups, Use whole) {
        Group worst = groups.get(0);
        if (worst.use().shareOf(whole) == 0) {
            return List.of();
        }
        return List.of(new Chart(
                "Where the waste is",
                Chart.Form.RANKED,
                Safe.text(worst.name()) + " has the most: "
                        + Numbers.percent(worst.use().shareOf(whole)) + " of all that went unused.",
                what,
                "% of all waste",
                groups.stream().map(Group::name).toList(),
                Stream.of(Use.Measure.values())
                        .filter(measure -> measure.of(whole).isKnown())
                        .map(measure -> Chart.Series.of(
                                measure.title(),
                                UseSections.colour(measure),
                                groups,
                                group -> 100 * group.use().shareOf(whole, measure)))
                        .toList()));
    }
}
