package sadvise.estimate.similar;

import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import sadvise.history.RunState;

/** Puts runs that are loaded together into the order in which they were submitted, started and ended. */
public final class RunEventOrder {
    /** A track record and its rates reach back less far than this, so a family's earlier runs need no forecast. */
    private static final int FORECAST_RUNS = 200;

    /**
     * A run reaching a stage.
     *
     * @param foreseen false for an old run, whose end is its only event
     */
    public record Event(long at, TrackedRun.Stage stage, TrackedRun entry, boolean foreseen) {}

    private RunEventOrder() {}

    /** The events of entries that are in the order of submission. */
    public static List<Event> of(List<TrackedRun> entries, Function<TrackedRun, String> familyKey) {
        Map<String, Integer> later = new HashMap<>();
        Map<String, Long> horizons = new HashMap<>();
        Deque<Event> events = new ArrayDeque<>();
        for (int i = entries.size() - 1; i >= 0; i--) {
            TrackedRun entry = entries.get(i);
            String family = familyKey.apply(entry);
            if (later.merge(family, 1, Integer::sum) == FORECAST_RUNS) {
                horizons.put(family, entry.ask.at());
            }
            boolean ended = entry.run.state().hasEnded();
            boolean foreseen = !ended || entry.ended() >= horizons.getOrDefault(family, Long.MIN_VALUE);
            if (ended) {
                events.addFirst(new Event(entry.ended(), TrackedRun.Stage.ENDED, entry, foreseen));
            }
            if (foreseen && entry.run.state() != RunState.PENDING) {
                events.addFirst(new Event(entry.started(), TrackedRun.Stage.RUNNING, entry, true));
            }
            if (foreseen) {
                events.addFirst(new Event(entry.ask.at(), TrackedRun.Stage.WAITING, entry, true));
            }
        }
        return events.stream().sorted(Comparator.comparingLong(Event::at)).toList();
    }
}
