package sadvise.estimate.evidence;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import sadvise.estimate.Resource;
import sadvise.estimate.similar.RequestedSize;
import sadvise.estimate.similar.RunBatch;
import sadvise.estimate.similar.RunGroup;
import sadvise.estimate.similar.TrackedRun;

/** One family's history of one resource: its runs in circles of likeness, its kills, and how advice on it has fared. */
public final class ResourceHistory {
    /** A run that needs this many times the most seen before is a surprise. */
    private static final double SURPRISE = 2;

    /** What a further run of one burst counts for. */
    private static final double REPEAT_WEIGHT = 0.1;

    private record Form(String stem, int cpus, int nodes, double asked) {}

    private record Named(String name, int cpus, double asked) {}

    public final Resource resource;
    public final UserSizingStats habits;
    public final RunGroup all;
    public final KillHistory kills;
    public final InputTrend inputs;

    private final Map<Form, RunGroup> sameForm = new HashMap<>();
    private final Map<Double, RunGroup> sameRequest = new HashMap<>();
    private final Set<Named> measured = new HashSet<>();
    private double largestAsked;
    private long lastJudged = Long.MIN_VALUE / 2;
    private int misses;
    private int tried;

    public ResourceHistory(Resource resource, UserSizingStats habits) {
        this.resource = resource;
        this.habits = habits;
        all = new RunGroup(resource);
        kills = new KillHistory(resource);
        inputs = new InputTrend(resource);
    }

    /** Runs of the same name, CPUs and request. */
    public RunGroup sameForm(RequestedSize ask) {
        return circle(sameForm.get(form(ask)));
    }

    /** Runs of the same request, on any CPUs. */
    public RunGroup sameRequest(RequestedSize ask) {
        return circle(sameRequest.get(ask.amount(resource)));
    }

    /** Whether a run of the very same name, CPUs and request has been measured. */
    public boolean hasMeasured(RequestedSize ask) {
        return measured.contains(named(ask));
    }

    /** The most that any ended run asked for. */
    public double largestAsked() {
        return largestAsked;
    }

    public TrackRecord trackRecord() {
        return TrackRecord.of(misses, tried);
    }

    public void add(TrackedRun entry) {
        RunGroup form = sameForm.computeIfAbsent(form(entry.ask), key -> new RunGroup(resource));
        form.add(entry);
        sameRequest
                .computeIfAbsent(entry.ask.amount(resource), key -> new RunGroup(resource))
                .add(entry);
        all.add(entry);
        if (entry.stage == TrackedRun.Stage.ENDED) {
            kills.add(entry);
            largestAsked = Math.max(largestAsked, entry.ask.amount(resource));
            inputs.add(entry);
            if (entry.reading(resource).telling()) {
                measured.add(named(entry.ask));
            }
            judge(entry, form);
        }
    }

    public void remove(TrackedRun entry) {
        sameForm(entry.ask).remove(entry);
        sameRequest(entry.ask).remove(entry);
        all.remove(entry);
        if (entry.stage == TrackedRun.Stage.ENDED) {
            kills.remove(entry);
            inputs.remove(entry);
        }
    }

    /** Settles a run's forecast, once. A lower bound can show that advice failed, but not that it held. */
    private void judge(TrackedRun entry, RunGroup form) {
        Forecast forecast = entry.forecast(resource);
        RunMeasurement reading = entry.reading(resource);
        if (forecast == null) {
            return;
        }
        double asked = entry.ask.amount(resource);
        boolean surprise = reading.amount() > SURPRISE * forecast.largest();
        boolean missed = reading.amount() > forecast.cut();
        if (forecast.largest() > 0 && SURPRISE * forecast.largest() < asked && (surprise || reading.telling())) {
            form.surprises.add(
                    surprise, Math.abs(entry.ask.at() - lastJudged) < RunBatch.SPAN_SECONDS ? REPEAT_WEIGHT : 1);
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

    private RunGroup circle(@Nullable RunGroup known) {
        return known == null ? new RunGroup(resource) : known;
    }

    private Form form(RequestedSize ask) {
        return new Form(ask.stem(), ask.cpus(), ask.nodes(), ask.amount(resource));
    }

    private Named named(RequestedSize ask) {
        return new Named(ask.name(), ask.cpus(), ask.amount(resource));
    }
}
