package sadvise.render.html;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import sadvise.analysis.history.FamilySummary;
import sadvise.analysis.history.MemoryTierUsage;
import sadvise.analysis.history.UsageByPeriod;
import sadvise.analysis.history.UsageTotals;
import sadvise.estimate.evidence.CpuScaling;
import sadvise.job.Plural;
import sadvise.render.text.NumberText;
import sadvise.system.terminal.Escapes;

/** The parts of the page on use over time, memory tiers and scaling. */
final class UsageSections {
    private static final int MAX_CURVES = 6;

    private UsageSections() {}

    static ReportSection overTime(UsageByPeriod periods, UsageTotals whole) {
        String title = "Asked against used";
        String period = periods.length().name().toLowerCase(Locale.ROOT);
        int digits = switch (periods.length()) {
            case YEAR -> 4;
            case MONTH -> 7;
            default -> 10;
        };
        List<String> labels = periods.use().keySet().stream()
                .map(day -> day.toString().substring(0, digits))
                .toList();
        Collection<UsageTotals> uses = periods.use().values();
        List<Chart> charts = Stream.of(UsageTotals.Measure.values())
                .filter(measure -> uses.stream().anyMatch(use -> measure.of(use).isKnown()))
                .map(measure -> new Chart(
                        measure.title(),
                        Chart.Form.OVERLAID,
                        NumberText.amount(measure.of(whole).used()) + " of "
                                + NumberText.amount(measure.of(whole).asked()) + " " + measure.unit() + " were used.",
                        periods.length() == UsageByPeriod.Length.WEEK ? "week starting" : period,
                        measure.unit(),
                        labels,
                        List.of(
                                Chart.Series.of(
                                        "Asked",
                                        "asked",
                                        uses,
                                        use -> measure.of(use).asked()),
                                Chart.Series.of(
                                        "Used",
                                        colour(measure),
                                        uses,
                                        use -> measure.of(use).used()))))
                .toList();
        return charts.isEmpty()
                ? ReportSection.empty(
                        "time",
                        title,
                        "This needs jobs with a date, a request and a measure of use, and the history has none.")
                : new ReportSection(
                        "time",
                        title,
                        "By the " + period
                                + " in which jobs were submitted. Unused memory and CPUs are held from other jobs; an unused time limit keeps a job out of gaps in the schedule.",
                        charts,
                        List.of());
    }

    static ReportSection tiers(MemoryTierUsage tiers) {
        String title = "Memory tiers";
        List<MemoryTierUsage.Tier> rows = tiers.tiers();
        if (rows.isEmpty()) {
            return ReportSection.empty("tiers", title, "No job has both a memory request and a measured peak.");
        }
        long runs = rows.stream().mapToLong(MemoryTierUsage.Tier::asked).sum();
        MemoryTierUsage.Tier first = rows.get(0);
        Chart chart = new Chart(
                "Jobs by the smallest size that holds them",
                Chart.Form.GROUPED,
                "Of " + NumberText.count(runs, "job") + ", " + NumberText.count(first.asked()) + " asked for "
                        + label(first) + " or less, and " + NumberText.count(first.needed()) + " needed no more.",
                tiers.fromNodes() ? "usable memory per node" : "memory per node, up to",
                "jobs",
                rows.stream().map(UsageSections::label).toList(),
                List.of(
                        Chart.Series.of("By request", "asked", rows, MemoryTierUsage.Tier::asked),
                        Chart.Series.of("By peak", "memory", rows, MemoryTierUsage.Tier::needed)));
        if (!tiers.fromNodes()) {
            return new ReportSection(
                    "tiers",
                    title,
                    "The cluster's nodes are unknown, so the sizes are powers of two. Give --cluster for the real tiers.",
                    List.of(chart),
                    List.of());
        }
        return new ReportSection(
                "tiers",
                title,
                "Each step up leaves fewer nodes that can start the job.",
                List.of(chart),
                List.of(SortableTable.of(
                        "Nodes open to each tier",
                        rows,
                        List.of(
                                SortableTable.Column.number(
                                        "Memory per node",
                                        tier -> tier.size() == null
                                                ? null
                                                : (Double) (double) tier.size().mib(),
                                        mib -> mib == null ? "no node" : NumberText.memory(mib)),
                                SortableTable.Column.count("Nodes this large or larger", MemoryTierUsage.Tier::nodes),
                                SortableTable.Column.share("Jobs by request", tier -> tier.asked() / (double) runs),
                                SortableTable.Column.share("Jobs by peak", tier -> tier.needed() / (double) runs)))));
    }

    /** Curves for the costliest families that ran on several counts of CPUs. */
    static ReportSection scaling(List<FamilySummary> families, Function<FamilySummary, String> naming) {
        List<Chart> charts = families.stream()
                .filter(family -> family.comparable()
                        && !(family.last().name().isEmpty()
                                && family.last().signature().script().isEmpty()))
                .sorted(Comparator.comparingDouble(family -> -family.usage().cpuHours()))
                .flatMap(family -> curve(naming.apply(family), CpuScaling.of(family.runs())).stream())
                .limit(MAX_CURVES)
                .toList();
        return new ReportSection(
                "scaling",
                "Scaling",
                charts.isEmpty()
                        ? "No named job has completed on more than one count of CPUs. \"sadvise scaling SCRIPT --run 1,2,4,8\" runs such a test."
                        : "Speed-up in median run time, for the costliest jobs that completed on several counts of CPUs. It holds only if those runs did the same work.",
                charts,
                List.of());
    }

    static String colour(UsageTotals.Measure measure) {
        return measure.name().toLowerCase(Locale.ROOT);
    }

    private static Optional<Chart> curve(String name, CpuScaling scaling) {
        List<CpuScaling.Point> points = scaling.points();
        if (points.size() < 2) {
            return Optional.empty();
        }
        CpuScaling.Point base = points.get(0);
        return Optional.of(new Chart(
                Escapes.text(name),
                Chart.Form.CURVE,
                scaling.knee()
                        .map(knee -> "Gains little past " + Plural.of(knee.cpus(), "CPU") + ".")
                        .orElse("Still gains at "
                                + points.get(points.size() - 1).cpus() + " CPUs."),
                "CPUs",
                "times as fast",
                points.stream().map(point -> Integer.toString(point.cpus())).toList(),
                List.of(
                        Chart.Series.of("Ideal", "asked", points, point -> point.cpus() / (double) base.cpus()),
                        Chart.Series.of("Measured", "cpu", points, point -> point.speedupOver(base)))));
    }

    private static String label(MemoryTierUsage.Tier tier) {
        return tier.size() == null ? "no node" : tier.size().toString();
    }
}
