package sadvise.render.html;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import sadvise.analysis.history.FamilySummary;
import sadvise.analysis.history.UsageTotals;
import sadvise.history.Run;
import sadvise.render.text.NumberText;
import sadvise.system.terminal.Escapes;

/** The parts of the page that rank waste: by family of jobs, and for a site by user, account and partition. */
final class WasteSections {

    private static final int MAX_BARS = 10;

    private record Group(String name, UsageTotals use) {}

    private WasteSections() {}

    /** From families that are already ranked. */
    static ReportSection byFamily(
            List<FamilySummary> families, UsageTotals whole, boolean site, Function<FamilySummary, String> naming) {
        List<SortableTable.Column<FamilySummary>> columns =
                new ArrayList<>(List.of(SortableTable.Column.text("Job", FamilySummary::name)));
        if (site) {
            columns.add(SortableTable.Column.word("User", FamilySummary::user));
        }
        columns.add(SortableTable.Column.count("Runs", family -> family.usage().runs()));
        columns.add(SortableTable.Column.share(
                "Share of waste", family -> family.usage().shareOf(whole)));
        if (whole.memory().isKnown()) {
            columns.add(SortableTable.Column.number(
                    "Memory asked", family -> family.memory().asked(), NumberText::memory));
            columns.add(SortableTable.Column.number(
                    "Highest peak", family -> family.memory().max(), NumberText::memory));
        }
        columns.add(SortableTable.Column.number(
                "Time asked", family -> family.time().asked(), NumberText::time));
        columns.add(SortableTable.Column.number(
                "Longest run", family -> family.time().max(), NumberText::time));
        columns.add(SortableTable.Column.number(
                "CPUs asked", family -> family.cpus().asked(), NumberText::amount));
        if (whole.cpu().isKnown()) {
            columns.add(SortableTable.Column.number(
                    "Most busy", family -> family.cpus().max(), NumberText::amount));
        }
        columns.add(SortableTable.Column.count("Kills", family -> family.usage().kills()));
        columns.add(SortableTable.Column.options("Suggested", FamilySummary::suggested));
        return new ReportSection(
                "kinds",
                "Waste by kind of job",
                "\"Asked\" is the latest run's request, with memory per node. The suggestion is the advice that this request would get now.",
                bars(
                        "kind of job",
                        families.stream()
                                .limit(MAX_BARS)
                                .map(family -> new Group(naming.apply(family), family.usage()))
                                .toList(),
                        whole),
                List.of(SortableTable.of(
                        caption(families.size(), "kinds of job"),
                        families.stream().limit(SortableTable.MOST_ROWS).toList(),
                        columns)));
    }

    /** Waste by one field of the runs, such as "user". */
    static ReportSection by(String field, Function<Run, String> key, List<Run> runs, UsageTotals whole) {
        Map<String, UsageTotals> sums = new TreeMap<>();
        runs.forEach(run -> sums.merge(key.apply(run), UsageTotals.of(run), UsageTotals::plus));
        String title = "Waste by " + field;
        if (sums.keySet().equals(Set.of(""))) {
            return ReportSection.empty(field, title, "The history does not give each job's " + field + ".");
        }
        List<Group> groups = sums.entrySet().stream()
                .map(sum -> new Group(sum.getKey().isEmpty() ? "(none)" : sum.getKey(), sum.getValue()))
                .sorted(Comparator.comparingDouble(group -> -group.use().shareOf(whole)))
                .toList();
        List<SortableTable.Column<Group>> columns = new ArrayList<>(List.of(
                SortableTable.Column.text(
                        field.substring(0, 1).toUpperCase(Locale.ROOT) + field.substring(1), Group::name),
                SortableTable.Column.count("Jobs", group -> group.use().runs()),
                SortableTable.Column.number("CPU-hours", group -> group.use().cpuHours(), NumberText::amount),
                SortableTable.Column.share(
                        "Share of waste", group -> group.use().shareOf(whole))));
        for (UsageTotals.Measure measure : UsageTotals.Measure.values()) {
            if (measure.of(whole).isKnown()) {
                columns.add(SortableTable.Column.share(
                        measure.title() + " used",
                        group -> measure.of(group.use()).efficiency()));
                columns.add(SortableTable.Column.number(
                        measure.title() + " unused (" + measure.unit() + ")",
                        group -> measure.of(group.use()).unused(),
                        NumberText::amount));
            }
        }
        columns.add(
                SortableTable.Column.count("Memory kills", group -> group.use().memoryKills()));
        columns.add(SortableTable.Column.count("Timeouts", group -> group.use().timeouts()));
        return new ReportSection(
                field,
                title,
                "",
                groups.size() > 1 ? bars(field, groups.stream().limit(MAX_BARS).toList(), whole) : List.of(),
                List.of(SortableTable.of(
                        caption(groups.size(), field + "s"),
                        groups.stream().limit(SortableTable.MOST_ROWS).toList(),
                        columns)));
    }

    private static String caption(int count, String plural) {
        return count > SortableTable.MOST_ROWS
                ? "The " + SortableTable.MOST_ROWS + " most wasteful of " + NumberText.count(count) + " " + plural
                : "All " + plural + " (" + count + ")";
    }

    private static List<Chart> bars(String what, List<Group> groups, UsageTotals whole) {
        Group worst = groups.get(0);
        if (worst.use().shareOf(whole) == 0) {
            return List.of();
        }
        return List.of(new Chart(
                "Where the waste is",
                Chart.Form.RANKED,
                Escapes.text(worst.name()) + " has the most: "
                        + NumberText.percent(worst.use().shareOf(whole)) + " of all that went unused.",
                what,
                "% of all waste",
                groups.stream().map(Group::name).toList(),
                Stream.of(UsageTotals.Measure.values())
                        .filter(measure -> measure.of(whole).isKnown())
                        .map(measure -> Chart.Series.of(
                                measure.title(),
                                UsageSections.colour(measure),
                                groups,
                                group -> 100 * group.use().shareOf(whole, measure)))
                        .toList()));
    }
}
