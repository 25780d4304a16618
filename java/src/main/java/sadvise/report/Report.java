package sadvise.report;

import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import sadvise.cluster.Cluster;
import sadvise.history.Run;
import sadvise.render.Safe;
import sadvise.summary.Kind;
import sadvise.summary.Kinds;
import sadvise.summary.Periods;
import sadvise.summary.Portrait;
import sadvise.summary.Selection;
import sadvise.summary.Tiers;
import sadvise.summary.Use;

/**
 * What a report is about.
 *
 * @param users with at least one kind of job among them
 * @param filters how the runs were picked; empty if all are in
 * @param notes what the reader should know is missing
 */
public record Report(
        List<Portrait> users,
        boolean site,
        Cluster cluster,
        String filters,
        List<String> notes,
        Instant madeAt,
        ZoneId zone) {
    /** A headline figure. */
    record Tile(
            String value,
            String label,
            String detail,
            String colour,
            @Nullable Long bar) {}

    /** All that the template shows. */
    record Page(
            String title, String scope, String made, List<String> notes, List<Tile> tiles, List<Section> sections) {}

    /** One page that needs no other file, and no network. */
    public String html() {
        List<Kind> kinds = Kinds.ranked(
                users.stream().flatMap(user -> user.kinds().stream()).toList());
        List<Run> runs = kinds.stream().flatMap(kind -> kind.runs().stream()).toList();
        Use whole = Kinds.total(kinds);
        Function<Kind, String> naming =
                kind -> site && !kind.user().isEmpty() ? kind.user() + ": " + kind.name() : kind.name();
        List<Section> sections = new ArrayList<>(List.of(
                UseSections.overTime(Periods.of(runs, zone), whole), WasteSections.byKind(kinds, whole, site, naming)));
        if (site) {
            sections.add(WasteSections.by("user", Run::user, runs, whole));
            sections.add(WasteSections.by("account", Run::account, runs, whole));
            sections.add(WasteSections.by("partition", Run::partition, runs, whole));
        }
        sections.add(UseSections.tiers(Tiers.of(runs, cluster)));
        sections.add(UseSections.scaling(kinds, naming));
        sections.addAll(AdviceSections.of(users, site, zone));
        String title = (site ? "All jobs" : "Jobs of " + users.get(0).user())
                + (cluster.name().isEmpty() ? "" : " on " + cluster.name());
        return Html.of(new Page(
                Safe.text(title),
                Safe.text(scope(runs, kinds.size())),
                day(madeAt),
                notes.stream().map(Safe::text).toList(),
                tiles(whole),
                sections));
    }

    private String scope(List<Run> runs, int kinds) {
        List<Instant> dates =
                runs.stream().map(Selection::dateOf).filter(Objects::nonNull).toList();
        long active = users.stream().filter(user -> !user.kinds().isEmpty()).count();
        return Numbers.kinds(kinds)
                + (site ? " from " + Numbers.count(active, "user") : "")
                + (dates.isEmpty()
                        ? ""
                        : ", submitted from " + day(Collections.min(dates)) + " to " + day(Collections.max(dates)))
                + (filters.isEmpty() ? "" : ", picked by " + filters);
    }

    private static List<Tile> tiles(Use whole) {
        List<Tile> tiles = new ArrayList<>(List.of(new Tile(
                Numbers.count(whole.runs()),
                whole.runs() == 1 ? "job" : "jobs",
                Numbers.amount(whole.cpuHours()) + " CPU-hours",
                "",
                null)));
        for (Use.Measure measure : Use.Measure.values()) {
            Double share = measure.of(whole).efficiency();
            tiles.add(new Tile(
                    share == null ? "unknown" : Numbers.percent(share),
                    switch (measure) {
                        case MEMORY -> "of memory used";
                        case CPU -> "of CPUs busy";
                        case TIME -> "of time limits used";
                    },
                    share == null
                            ? "not in this accounting"
                            : Numbers.amount(measure.of(whole).unused()) + " " + measure.unit() + " unused",
                    UseSections.colour(measure),
                    share == null ? null : Math.round(100 * share)));
        }
        tiles.add(new Tile(
                Numbers.count(whole.kills()),
                "killed at a limit",
                Numbers.count(whole.memoryKills()) + " for memory, " + Numbers.count(whole.timeouts()) + " for time",
                "",
                null));
        return tiles;
    }

    private String day(Instant moment) {
        return LocalDate.ofInstant(moment, zone).toString();
    }
}
