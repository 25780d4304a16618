package sadvise.render.html;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import sadvise.analysis.history.FamilySummary;
import sadvise.analysis.history.Measure;
import sadvise.analysis.history.ResourceSummary;
import sadvise.analysis.history.UsageTotals;
import sadvise.estimate.evidence.CpuScaling;
import sadvise.history.Run;
import sadvise.render.json.JsonObject;
import sadvise.render.text.SuggestionReasons;
import sadvise.system.terminal.Escapes;

/** What the page shows of a family of jobs beyond its row: the findings, and the runs to draw. */
final class JobDetails {
    private static final int RUNS_DRAWN = 40;
    private static final int FEWEST_COUNTS_OF_SINGLE_RUNS = 3;

    private JobDetails() {}

    static JsonObject of(FamilySummary family, UsageTotals whole) {
        JsonObject measures = new JsonObject();
        for (Measure measure : Measure.values()) {
            measures.put(measure.name().toLowerCase(Locale.ROOT), runs(family, measure));
        }
        return new JsonObject()
                .put(
                        "accounts",
                        family.runs().stream()
                                .map(Run::account)
                                .distinct()
                                .map(Escapes::text)
                                .toList())
                .put("priority", (float) family.gain().weightIn(whole))
                .put(
                        "options",
                        family.suggested().stream()
                                .map(change -> Escapes.text(change.option().toString()))
                                .toList())
                .put(
                        "reasons",
                        SuggestionReasons.reasons(family).stream()
                                .map(JobDetails::forAnyReader)
                                .toList())
                .put("assumption", SuggestionReasons.assumption(family))
                .put(
                        "findings",
                        family.findings().stream()
                                .map(finding -> new JsonObject()
                                        .put("topic", finding.topic().label())
                                        .put("message", forAnyReader(finding.message())))
                                .toList())
                .put("measures", measures)
                .put("scaling", scaling(family));
    }

    /** Advice speaks to the job's owner, and a report is forwarded. */
    static String forAnyReader(String message) {
        return Escapes.text(message.replace("your last ", "the last "));
    }

    /** The latest runs, and the one that used most. Each is its request, its use, and 1 if it was killed. */
    private static JsonObject runs(FamilySummary family, Measure measure) {
        ResourceSummary summary = family.of(measure);
        List<Run> runs = summary.runs();
        int first = Math.max(0, runs.size() - RUNS_DRAWN);
        List<Run> drawn = new ArrayList<>(runs.subList(first, runs.size()));
        Predicate<Run> usedMost = run -> Objects.equals(measure.used(run), summary.max());
        if (drawn.stream().noneMatch(usedMost)) {
            runs.stream().filter(usedMost).findFirst().ifPresent(run -> drawn.set(0, run));
        }
        return new JsonObject()
                .put("asked", summary.asked(), JobDetails::brief)
                .put("suggested", summary.suggested(), JobDetails::brief)
                .put("max", summary.max(), JobDetails::brief)
                .put("count", runs.size())
                .put("note", SuggestionReasons.note(family, measure), Escapes::text)
                .put(
                        "points",
                        drawn.stream()
                                .map(run -> List.of(
                                        brief(measure.asked(run)),
                                        brief(measure.used(run)),
                                        measure.killed(run) ? 1 : 0))
                                .toList());
    }

    /** Null unless the runs can be taken for the same work. Two single runs say too little to check that. */
    private static @Nullable JsonObject scaling(FamilySummary family) {
        CpuScaling scaling = CpuScaling.of(family.runs());
        List<CpuScaling.Point> points = scaling.points();
        boolean named = !family.last().name().isEmpty()
                || !family.last().signature().script().isEmpty();
        boolean enough = points.size() >= FEWEST_COUNTS_OF_SINGLE_RUNS
                || (points.size() > 1 && points.stream().allMatch(point -> point.runs() > 1));
        if (!family.comparable() || !named || !enough || scaling.differentWork().isPresent()) {
            return null;
        }
        return new JsonObject()
                .put("knee", scaling.knee().orElse(null), CpuScaling.Point::cpus)
                .put(
                        "points",
                        points.stream()
                                .map(point -> List.of(point.cpus(), brief(point.speedupOver(points.get(0)))))
                                .toList());
    }

    private static Number brief(double amount) {
        return BigDecimal.valueOf(Math.round(amount * 100), 2).stripTrailingZeros();
    }
}
