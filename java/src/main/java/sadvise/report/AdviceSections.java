package sadvise.report;

import java.time.LocalDate;
import java.time.ZoneId;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import sadvise.estimate.WrongCut;
import sadvise.replay.Totals;
import sadvise.summary.Hindsight;
import sadvise.summary.Portrait;
import sadvise.summary.Uptake;
import sadvise.summary.Use;

/** The parts of the page on how advice fared: from the record if there is one, and otherwise from a replay. */
final class AdviceSections {

    private record Death(String user, WrongCut cut) {}

    private record Replayed(Use.Measure measure, Totals totals) {}

    private AdviceSections() {}

    static List<Section> of(List<Portrait> users, boolean site, ZoneId zone) {
        Uptake uptake = users.stream().map(Portrait::uptake).reduce(Uptake.NONE, Uptake::plus);
        return uptake.given() == 0
                ? List.of(replayed(users.stream().map(Portrait::hindsight).reduce(Hindsight.NONE, Hindsight::plus)))
                : List.of(followed(uptake, site ? users : List.of()), kills(users, zone));
    }

    private static Section followed(Uptake all, List<Portrait> users) {
        Chart chart = new Chart(
                "What became of advice",
                Chart.Form.GROUPED,
                "Advice was given " + Numbers.count(all.given(), "time") + ", and applied or followed "
                        + Numbers.count(all.applied() + all.followed(), "time") + ".",
                "outcome",
                "pieces of advice",
                List.of("Applied", "Followed", "Not followed", "Too soon to say"),
                List.of(Chart.Series.of(
                        "Advice",
                        "cpu",
                        List.of(all.applied(), all.followed(), all.ignored(), all.open()),
                        Long::doubleValue)));
        List<Portrait> advised = users.stream()
                .filter(user -> user.uptake().given() > 0)
                .sorted(Comparator.comparingLong(user -> -user.uptake().given()))
                .limit(Grid.MOST_ROWS)
                .toList();
        return new Section(
                "advice",
                "Advice followed",
                "From sadvise's record of submissions. A row of like submissions with the same advice counts once. Advice was followed if the job's next different request moved at least halfway to a suggested figure.",
                List.of(chart),
                advised.isEmpty()
                        ? List.of()
                        : List.of(Grid.of(
                                "The users with the most advice",
                                advised,
                                List.of(
                                        Grid.Column.text("User", Portrait::user),
                                        ofUptake("Advised", Uptake::given),
                                        ofUptake("Applied", Uptake::applied),
                                        ofUptake("Followed", Uptake::followed),
                                        ofUptake("Not followed", Uptake::ignored),
                                        ofUptake(
                                                "Kills after advice",
                                                uptake -> uptake.kills().size())))));
    }

    private static Grid.Column<Portrait> ofUptake(String title, ToLongFunction<Uptake> count) {
        return Grid.Column.count(title, user -> count.applyAsLong(user.uptake()));
    }

    private static Section kills(List<Portrait> users, ZoneId zone) {
        List<Death> deaths = users.stream()
                .flatMap(user -> user.uptake().kills().stream().map(cut -> new Death(user.user(), cut)))
                .sorted(Comparator.comparing((Death death) -> death.cut().ended())
                        .reversed())
                .toList();
        String title = "Kills after advice";
        if (deaths.isEmpty()) {
            return Section.empty("kills", title, "No job died at a limit that sadvise had advised or set.");
        }
        return new Section(
                "kills",
                title,
                Numbers.count(deaths.size(), "job") + " died at a limit that sadvise had advised or set.",
                List.of(),
                List.of(Grid.of(
                        "The latest",
                        deaths.stream().limit(Grid.MOST_ROWS).toList(),
                        List.of(
                                Grid.Column.word(
                                        "Ended",
                                        death -> LocalDate.ofInstant(death.cut().ended(), zone)
                                                .toString()),
                                Grid.Column.word("User", Death::user),
                                ofCut("Job", WrongCut::jobId),
                                ofCut("Died of", cut -> cut.resource().name().toLowerCase(Locale.ROOT)),
                                ofCut("First asked", cut -> cut.resource().format(cut.first())),
                                ofCut("Cut to", cut -> cut.resource().format(cut.cutTo())),
                                ofCut("The cut was", cut -> cut.applied() ? "applied" : "advised")))));
    }

    private static Grid.Column<Death> ofCut(String title, Function<WrongCut, String> text) {
        return Grid.Column.word(title, death -> text.apply(death.cut()));
    }

    private static Chart unused(Use.Measure measure, Totals totals) {
        return new Chart(
                measure.title() + " left unused",
                Chart.Form.GROUPED,
                "Advice would have " + (totals.saved() < 0 ? "added " : "removed ")
                        + Numbers.percent(Math.abs(totals.savedShare())) + ", and killed "
                        + Numbers.count(totals.killed()) + " of the " + Numbers.count(totals.cut(), "job")
                        + " that it cut.",
                "request",
                measure.unit(),
                List.of("As asked", "As advised"),
                List.of(new Chart.Series(
                        "Unused", UseSections.colour(measure), List.of(totals.wasteBefore(), totals.wasteAfter()))));
    }

    private static Section replayed(Hindsight hindsight) {
        String title = "How advice would have fared";
        List<Replayed> rows = Stream.of(
                        new Replayed(Use.Measure.MEMORY, hindsight.memory()),
                        new Replayed(Use.Measure.TIME, hindsight.time()))
                .filter(row -> row.totals().jobs() > 0)
                .toList();
        if (rows.isEmpty()) {
            return Section.empty(
                    "advice",
                    title,
                    "No advice is on record, and no job has the dates, request and use that a replay needs.");
        }
        return new Section(
                "advice",
                title,
                "This is a replay, as no advice is on record. Each job was judged on what was known at its submission, and every suggestion is taken to have been followed. A job killed by a cut counts as all waste.",
                rows.stream().map(row -> unused(row.measure(), row.totals())).toList(),
                List.of(Grid.of(
                        "Replayed advice",
                        rows,
                        List.of(
                                Grid.Column.text(
                                        "Resource", row -> row.measure().title()),
                                Grid.Column.count("Jobs", row -> row.totals().jobs()),
                                Grid.Column.count(
                                        "Advised down", row -> row.totals().cut()),
                                Grid.Column.count(
                                        "Killed after advice",
                                        row -> row.totals().killed()),
                                Grid.Column.number(
                                        "Waste removed", row -> row.totals().savedShare(), Numbers::percent),
                                Grid.Column.count(
                                        "Died at their own limit",
                                        row -> row.totals().died()),
                                Grid.Column.count(
                                        "Of those, warned", row -> row.totals().warned())))));
    }
}
