package sadvise.estimate;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One family's history of one resource: its runs in circles of likeness, its kills, and how advice on it has fared. */
final class Ledger {
    /** A run that needs this many times the most seen before is a surprise. */
    private static final double SURPRISE = 2;

    /** What a further run of one burst counts for. */
    private static final double REPEAT_WEIGHT = 0.1;

    private record Form(String stem, int cpus, int nodes, double asked) {}

    private record Named(String name, int cpus, double asked) {}

    final Resource resource;
    final Habits habits;
    final Circle all;
    final Kills kills;
    final InputTrend inputs;

    private final Map<Form, Circle> sameForm = new HashMap<>();
    private final Map<Double, Circle> sameRequest = new HashMap<>();
    private final Set<Named> measured = new HashSet<>();
    private double largestAsked;
    private long lastJudged = Long.MIN_VALUE / 2;
    private int misses;
    private int tried;

    Ledger(Resource resource, Habits habits) {
        this.resource = resource;
        this.habits = habits;
        all = new Circle(resource);
        kills = new Kills(resource);
        inputs = new InputTrend(resource);
    }

    /** Runs of the same name, CPUs and request. */
    Circle sameForm(Ask ask) {
        return circle(sameForm.get(form(ask)));
    }

    /** Runs of the same request, on any CPUs. */
    Circle sameRequest(Ask ask) {
        return circle(sameRequest.get(ask.amount(resource)));
    }

    /** Whether a run of the very same name, CPUs and request has been measured. */
    boolean hasMeasured(Ask ask) {
        return measured.contains(named(ask));
    }

    /** The most that any ended run asked for. */
    double largestAsked() {
        return largestAsked;
    }

    TrackRecord trackRecord() {
        return TrackRecord.of(misses, tried);
    }

    void add(Entry entry) {
        Circle form = sameForm.computeIfAbsent(form(entry.ask), key -> new Circle(resource));
        form.add(entry);
        sameRequest
                .computeIfAbsent(entry.ask.amount(resource), key -> new Circle(resource))
                .add(entry);
        all.add(entry);
        if (entry.stage == Entry.Stage.ENDED) {
            kills.add(entry);
            largestAsked = Math.max(largestAsked, entry.ask.amount(resource));
            inputs.add(entry);
            if (entry.reading(resource).telling()) {
                measured.add(named(entry.ask));
            }
            judge(entry, form);
        }
    }

    void remove(Entry entry) {
        sameForm(entry.ask).remove(entry);
        sameRequest(entry.ask).remove(entry);
        all.remove(entry);
        if (entry.stage == Entry.Stage.ENDED) {
            kills.remove(entry);
            inputs.remove(entry);
        }
    }

    /** Settles a run's forecast, once. A lower bound can show that advice failed, but not that it held. */
    private void judge(Entry entry, Circle form) {
        Forecast forecast = entry.forecast(resource);
        Reading reading = entry.reading(resource);
        if (forecast == null) {
            return;
        }
        double asked = entry.ask.amount(resource);
        boolean surprise = reading.amount() > SURPRISE * forecast.largest();
        boolean missed = reading.amount() > forecast.cut();
        if (forecast.largest() > 0 && SURPRISE * forecast.largest() < asked && (surprise || reading.telling())) {
            form.surprises.add(
                    surprise, Math.abs(entry.ask.at() - lastJudged) < Batch.SPAN_SECONDS ? REPEAT_WEIGHT : 1);
            lastJudged = entry.ask.at();
        }
        if (forecast.cut() > 0 && (missed || reading.telling())) {
            misses = misses << 1 | (missed ? 1 : 0);
            tried++;
            habits.noteCutTried();
        }
        if (reading.telling()) {
            habits.noteUse(reading.amount() / asked);
        }
        if (reading.amount() > 0) {
            entry.foresee(resource, null);
        }
    }

    private Circle circle(@Nullable Circle known) {
        return known == null ? new Circle(resource) : known;
    }

    private Form form(Ask ask) {
        return new Form(ask.stem(), ask.cpus(), ask.nodes(), ask.amount(resource));
    }

    private Named named(Ask ask) {
        return new Named(ask.name(), ask.cpus(), ask.amount(resource));
    }
}
