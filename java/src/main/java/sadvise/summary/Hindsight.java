package sadvise.summary;

import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiFunction;
import sadvise.advice.Advice;
import sadvise.cluster.Accounting;
import sadvise.estimate.Experience;
import sadvise.estimate.Resource;
import sadvise.history.Run;
import sadvise.history.Sizing;
import sadvise.job.Submission;
import sadvise.replay.Outcome;
import sadvise.replay.Timeline;
import sadvise.replay.Totals;

/** What advice would have done to past runs, had every suggestion been followed. */
public record Hindsight(Totals memory, Totals time) {
    public static final Hindsight NONE = new Hindsight(Totals.NONE, Totals.NONE);

    /** Replays all of the runs, and counts the selected ones. */
    public static Hindsight of(
            List<Run> runs,
            Selection selection,
            Accounting accounting,
            BiFunction<Submission, Experience, Advice> advisor) {
        AtomicReference<Hindsight> sum = new AtomicReference<>(NONE);
        Timeline.walk(runs, accounting, moment -> {
            List<Run> counted = moment.runs().stream().filter(selection::takes).toList();
            if (!counted.isEmpty()) {
                Sizing advised =
                        advisor.apply(moment.submission(), moment.known()).advised();
                for (Run run : counted) {
                    sum.accumulateAndGet(
                            new Hindsight(totals(run, Resource.MEMORY, advised), totals(run, Resource.TIME, advised)),
                            Hindsight::plus);
                }
            }
        });
        return Objects.requireNonNull(sum.get());
    }

    public Hindsight plus(Hindsight other) {
        return new Hindsight(memory.plus(other.memory), time.plus(other.time));
    }

    private static Totals totals(Run run, Resource resource, Sizing advised) {
        Outcome outcome = Outcome.of(run, resource, advised);
        return outcome == null ? Totals.NONE : Totals.of(outcome);
    }
}
