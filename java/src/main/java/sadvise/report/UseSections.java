package sadvise.report;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import sadvise.estimate.Scaling;
import sadvise.job.Plural;
import sadvise.render.Safe;
import sadvise.summary.Kind;
import sadvise.summary.Periods;
import sadvise.summary.Tiers;
import sadvise.summary.Use;

/** The parts of the page on use over time, memory tiers and scaling. */
final class UseSections {
    private static final int MOST_CURVES = 6;

    private UseSections() {}

    static Section overTime(Periods periods, Use whole) {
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
        Collection<Use> uses = periods.use().values();
        List<Chart> charts = Stream.of(Use.Measure.values())
                .filter(measure -> uses.stream().anyMatch(use -> measure.of(use).isKnown()))
                .map(measure -> new Chart(
                        measure.title(),
                        Chart.Form.OVERLAID,
                        Numbers.amount(measure.of(whole).used()) + " of "
                                + Numbers.amount(measure.of(whole).asked()) + " " + measure.unit() + " were used.",
                        periods.length() == Periods.Length.WEEK ? "week starting" : period,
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
                ? Section.empty(
                        "time",
                        title,
                        "This needs jobs with a date, a request and a measure of use, and the history has none.")
                : new Section(
                        "time",
                        title,
                        "By the " + period
                                + " in which jobs were submitted. Unused memory and CPUs are held from other jobs; an unused time limit keeps a job out of gaps in the schedule.",
                        charts,
                        List.of());
    }

    static Section tiers(Tiers tiers) {
        String title = "Memory tiers";
        List<Tiers.Tier> rows = tiers.tiers();
        if (rows.isEmpty()) {
            return Section.empty("tiers", title, "No job has both a memory request and a measured peak.");
        }
        long runs = rows.stream().mapToLong(Tiers.Tier::asked).sum();
        Tiers.Tier first = rows.get(0);
        Chart chart = new Chart(
                "Jobs by the smallest size that holds them",
                Chart.Form.GROUPED,
                "Of " + Numbers.count(runs, "job") + ", " + Numbers.count(first.asked()) + " asked for " + label(first)
                        + " or less, and " + Numbers.count(first.needed()) + " needed no more.",
                tiers.real() ? "usable memory per node" : "memory per node, up to",
                "jobs",
                rows.stream().map(UseSections::label).toList(),
                List.of(
                        Chart.Series.of("By request", "asked", rows, Tiers.Tier::asked),
                        Chart.Series.of("By peak", "memory", rows, Tiers.Tier::needed)));
        if (!tiers.real()) {
            return new Section(
                    "tiers",
                    title,
                    "The cluster's nodes are unknown, so the sizes are powers of two. Give --cluster for the real tiers.",
                    List.of(chart),
                    List.of());
        }
        return new Section(
                "tiers",
                title,
                "Each step up leaves fewer nodes that can start the job.",
                List.of(chart),
                List.of(Grid.of(
                        "Nodes open to each tier",
                        rows,
                        List.of(
                                Grid.Column.number(
                                        "Memory per node",
                                        tier -> tier.size() == null
                                                ? null
                                                : (Double) (double) tier.size().mib(),
                                        mib -> mib == null ? "no node" : Numbers.memory(mib)),
                                Grid.Column.count("Nodes this large or larger", Tiers.Tier::nodes),
                                Grid.Column.share("Jobs by request", tier -> tier.asked() / (double) runs),
                                Grid.Column.share("Jobs by peak", tier -> tier.needed() / (double) runs)))));
    }

    /** Curves for the costliest kinds that ran on several counts of CPUs. */
    static Section scaling(List<Kind> kinds, Function<Kind, String> naming) {
        List<Chart> charts = kinds.stream()
                .filter(kind -> kind.comparable()
                        && !(kind.last().name().isEmpty()
                                && kind.last().signature().script().isEmpty()))
                .sorted(Comparator.comparingDouble(kind -> -kind.use().cpuHours()))
                .flatMap(kind -> curve(naming.apply(kind), Scaling.of(kind.runs())).stream())
                .limit(MOST_CURVES)
                .toList();
        return new Section(
                "scaling",
                "Scaling",
                charts.isEmpty()
                        ? "No named job has completed on more than one count of CPUs. \"sadvise scaling SCRIPT --run 1,2,4,8\" runs such a test."
                        : "Speed-up in median run time, for the costliest jobs that completed on several counts of CPUs. It holds only if those runs did like work.",
                charts,
                List.of());
    }

    static String colour(Use.Measure measure) {
        return measure.name().toLowerCase(Locale.ROOT);
    }

    private static Optional<Chart> curve(String name, Scaling scaling) {
        List<Scaling.Point> points = scaling.points();
        if (points.size() < 2) {
            return Optional.empty();
        }
        Scaling.Point base = points.get(0);
        return Optional.of(new Chart(
                Safe.text(name),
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

    private static String label(Tiers.Tier tier) {
        return tier.size() == null ? "no node" : tier.size().toString();
    }
}
