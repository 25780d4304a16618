package sadvise.render.html;

import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import sadvise.analysis.history.FamilySummaries;
import sadvise.analysis.history.FamilySummary;
import sadvise.analysis.history.HistoryReport;
import sadvise.analysis.history.MemoryTierUsage;
import sadvise.analysis.history.RunFilter;
import sadvise.analysis.history.UsageByPeriod;
import sadvise.analysis.history.UsageTotals;
import sadvise.history.Run;
import sadvise.render.text.NumberText;
import sadvise.system.terminal.Escapes;

/** Lays out a report as one page that needs no other file, and no network. */
public record ReportPage(HistoryReport report) {
    /** A headline figure. */
    record Tile(
            String value,
            String label,
            String detail,
            String colour,
            @Nullable Long bar) {}

    /** All that the template shows. */
    record Page(
            String title,
            String scope,
            String made,
            List<String> notes,
            List<Tile> tiles,
            List<ReportSection> sections) {}

    public String html() {
        List<FamilySummary> families = FamilySummaries.ranked(report.users().stream()
                .flatMap(user -> user.families().stream())
                .toList());
        List<Run> runs =
                families.stream().flatMap(family -> family.runs().stream()).toList();
        UsageTotals whole = FamilySummaries.total(families);
        Function<FamilySummary, String> naming = family ->
                report.site() && !family.user().isEmpty() ? family.user() + ": " + family.name() : family.name();
        List<ReportSection> sections = new ArrayList<>(List.of(
                UsageSections.overTime(UsageByPeriod.of(runs, report.zone()), whole),
                WasteSections.byFamily(families, whole, report.site(), naming)));
        if (report.site()) {
            sections.add(WasteSections.by("user", Run::user, runs, whole));
            sections.add(WasteSections.by("account", Run::account, runs, whole));
            sections.add(WasteSections.by("partition", Run::partition, runs, whole));
        }
        sections.add(UsageSections.tiers(MemoryTierUsage.of(runs, report.cluster())));
        sections.add(UsageSections.scaling(families, naming));
        sections.addAll(AdviceSections.of(report.users(), report.site(), report.zone()));
        String title =
                (report.site() ? "All jobs" : "Jobs of " + report.users().get(0).user())
                        + (report.cluster().name().isEmpty()
                                ? ""
                                : " on " + report.cluster().name());
        return HtmlPage.of(new Page(
                Escapes.text(title),
                Escapes.text(scope(runs, families.size())),
                day(report.madeAt()),
                report.notes().stream().map(Escapes::text).toList(),
                tiles(whole),
                sections));
    }

    private String scope(List<Run> runs, int families) {
        List<Instant> dates =
                runs.stream().map(RunFilter::dateOf).filter(Objects::nonNull).toList();
        long active = report.users().stream()
                .filter(user -> !user.families().isEmpty())
                .count();
        return NumberText.kinds(families)
                + (report.site() ? " from " + NumberText.count(active, "user") : "")
                + (dates.isEmpty()
                        ? ""
                        : ", submitted from " + day(Collections.min(dates)) + " to " + day(Collections.max(dates)))
                + (report.filters().isEmpty() ? "" : ", picked by " + report.filters());
    }

    private static List<Tile> tiles(UsageTotals whole) {
        List<Tile> tiles = new ArrayList<>(List.of(new Tile(
                NumberText.count(whole.runs()),
                whole.runs() == 1 ? "job" : "jobs",
                NumberText.amount(whole.cpuHours()) + " CPU-hours",
                "",
                null)));
        for (UsageTotals.Measure measure : UsageTotals.Measure.values()) {
            Double share = measure.of(whole).efficiency();
            tiles.add(new Tile(
                    share == null ? "unknown" : NumberText.percent(share),
                    switch (measure) {
                        case MEMORY -> "of memory used";
                        case CPU -> "of CPUs busy";
                        case TIME -> "of time limits used";
                    },
                    share == null
                            ? "not in this accounting"
                            : NumberText.amount(measure.of(whole).unused()) + " " + measure.unit() + " unused",
                    UsageSections.colour(measure),
                    share == null ? null : Math.round(100 * share)));
        }
        tiles.add(new Tile(
                NumberText.count(whole.kills()),
                "killed at a limit",
                NumberText.count(whole.memoryKills()) + " for memory, " + NumberText.count(whole.timeouts())
                        + " for time",
                "",
                null));
        return tiles;
    }

    private String day(Instant moment) {
        return LocalDate.ofInstant(moment, report.zone()).toString();
    }
}
