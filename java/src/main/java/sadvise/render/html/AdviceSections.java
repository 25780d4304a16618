package sadvise.render.html;

import java.time.LocalDate;
import java.time.ZoneId;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import sadvise.analysis.history.AdviceUptake;
import sadvise.analysis.history.UsageTotals;
import sadvise.analysis.history.UserSummary;
import sadvise.analysis.replay.ReplayTotals;
import sadvise.estimate.Resource;
import sadvise.estimate.evidence.BadCut;
import sadvise.render.text.NumberText;

/** The parts of the page on how advice fared: from the record if there is one, and otherwise from a replay. */
final class AdviceSections {

    private record Death(String user, BadCut cut) {}

    private record Replayed(UsageTotals.Measure measure, ReplayTotals totals) {}

    private AdviceSections() {}

    static List<ReportSection> of(List<UserSummary> users, boolean site, ZoneId zone) {
        AdviceUptake uptake = users.stream().map(UserSummary::uptake).reduce(AdviceUptake.NONE, AdviceUptake::plus);
        return uptake.given() == 0
                ? List.of(replayed(users))
                : List.of(followed(uptake, site ? users : List.of()), kills(users, zone));
    }

    private static ReportSection followed(AdviceUptake all, List<UserSummary> users) {
        Chart chart = new Chart(
                "What became of advice",
                Chart.Form.GROUPED,
                "Advice was given " + NumberText.count(all.given(), "time") + ", and applied or followed "
                        + NumberText.count(all.applied() + all.followed(), "time") + ".",
                "outcome",
                "pieces of advice",
                List.of("Applied", "Followed", "Not followed", "Too soon to say"),
                List.of(Chart.Series.of(
                        "Advice",
                        "cpu",
                        List.of(all.applied(), all.followed(), all.ignored(), all.open()),
                        Long::doubleValue)));
        List<UserSummary> advised = users.stream()
                .filter(user -> user.uptake().given() > 0)
                .sorted(Comparator.comparingLong(user -> -user.uptake().given()))
                .limit(SortableTable.MOST_ROWS)
                .toList();
        return new ReportSection(
                "advice",
                "Advice followed",
                "From sadvise's record of submissions. A series of similar submissions with the same advice counts once. Advice was followed if the job's next different request moved at least halfway to a suggested figure.",
                List.of(chart),
                advised.isEmpty()
                        ? List.of()
                        : List.of(SortableTable.of(
                                "The users with the most advice",
                                advised,
                                List.of(
                                        SortableTable.Column.text("User", UserSummary::user),
                                        ofUptake("Advised", AdviceUptake::given),
                                        ofUptake("Applied", AdviceUptake::applied),
                                        ofUptake("Followed", AdviceUptake::followed),
                                        ofUptake("Not followed", AdviceUptake::ignored),
                                        ofUptake(
                                                "Kills after advice",
                                                uptake -> uptake.kills().size())))));
    }

    private static SortableTable.Column<UserSummary> ofUptake(String title, ToLongFunction<AdviceUptake> count) {
        return SortableTable.Column.count(title, user -> count.applyAsLong(user.uptake()));
    }

    private static ReportSection kills(List<UserSummary> users, ZoneId zone) {
        List<Death> deaths = users.stream()
                .flatMap(user -> user.uptake().kills().stream().map(cut -> new Death(user.user(), cut)))
                .sorted(Comparator.comparing((Death death) -> death.cut().ended())
                        .reversed())
                .toList();
        String title = "Kills after advice";
        if (deaths.isEmpty()) {
            return ReportSection.empty("kills", title, "No job died at a limit that sadvise had advised or set.");
        }
        return new ReportSection(
                "kills",
                title,
                NumberText.count(deaths.size(), "job") + " died at a limit that sadvise had advised or set.",
                List.of(),
                List.of(SortableTable.of(
                        "The latest",
                        deaths.stream().limit(SortableTable.MOST_ROWS).toList(),
                        List.of(
                                SortableTable.Column.word(
                                        "Ended",
                                        death -> LocalDate.ofInstant(death.cut().ended(), zone)
                                                .toString()),
                                SortableTable.Column.word("User", Death::user),
                                ofCut("Job", BadCut::jobId),
                                ofCut("Died of", cut -> cut.resource().name().toLowerCase(Locale.ROOT)),
                                ofCut("First asked", cut -> cut.resource().format(cut.original())),
                                ofCut("Cut to", cut -> cut.resource().format(cut.cutTo())),
                                ofCut("The cut was", cut -> cut.applied() ? "applied" : "advised")))));
    }

    private static SortableTable.Column<Death> ofCut(String title, Function<BadCut, String> text) {
        return SortableTable.Column.word(title, death -> text.apply(death.cut()));
    }

    private static SortableTable.Column<Replayed> ofTotals(String title, ToLongFunction<ReplayTotals> count) {
        return SortableTable.Column.count(title, row -> count.applyAsLong(row.totals()));
    }

    private static Chart unused(UsageTotals.Measure measure, ReplayTotals totals) {
        return new Chart(
                measure.title() + " left unused",
                Chart.Form.GROUPED,
                "Advice would have " + (totals.saved() < 0 ? "added " : "removed ")
                        + NumberText.percent(Math.abs(totals.savedShare())) + ", and killed "
                        + NumberText.count(totals.killed()) + " of the " + NumberText.count(totals.cut(), "job")
                        + " that it cut.",
                "request",
                measure.unit(),
                List.of("As asked", "As advised"),
                List.of(new Chart.Series(
                        "Unused", UsageSections.colour(measure), List.of(totals.wasteBefore(), totals.wasteAfter()))));
    }

    private static ReplayTotals total(List<UserSummary> users, Resource resource) {
        return users.stream()
                .map(user -> user.replayed().total(resource))
                .reduce(ReplayTotals.NONE, ReplayTotals::plus);
    }

    private static ReportSection replayed(List<UserSummary> users) {
        String title = "How advice would have fared";
        List<Replayed> rows = Stream.of(
                        new Replayed(UsageTotals.Measure.MEMORY, total(users, Resource.MEMORY)),
                        new Replayed(UsageTotals.Measure.TIME, total(users, Resource.TIME)))
                .filter(row -> row.totals().jobs() > 0)
                .toList();
        if (rows.isEmpty()) {
            return ReportSection.empty(
                    "advice",
                    title,
                    "No advice is on record, and no job has the dates, request and use that a replay needs.");
        }
        return new ReportSection(
                "advice",
                title,
                "This is a replay, as no advice is on record. Each job was judged on what was known at its submission, and every suggestion is taken to have been followed. A job killed by a cut counts as all waste.",
                rows.stream().map(row -> unused(row.measure(), row.totals())).toList(),
                List.of(SortableTable.of(
                        "Replayed advice",
                        rows,
                        List.of(
                                SortableTable.Column.text(
                                        "Resource", row -> row.measure().title()),
                                ofTotals("Jobs", ReplayTotals::jobs),
                                ofTotals("Advised down", ReplayTotals::cut),
                                ofTotals("Killed after advice", ReplayTotals::killed),
                                SortableTable.Column.number(
                                        "Waste removed", row -> row.totals().savedShare(), NumberText::percent),
                                ofTotals("Died at their own limit", ReplayTotals::died),
                                ofTotals("Of those, warned", ReplayTotals::warned)))));
    }
}
