package sadvise.estimate.evidence;

import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import sadvise.estimate.Resource;
import sadvise.estimate.RunMeasurement;
import sadvise.estimate.similar.RequestedSize;
import sadvise.estimate.similar.TrackedRun;
import sadvise.history.Run;
import sadvise.job.Caution;

/** One family's history of one resource: its runs grouped by similarity, its kills, and the track record of advice on it. */
public final class ResourceHistory {
    /** A run that needs this many times the most seen before is a surprise. */
    private static final double SURPRISE = 2;

    /** What a further run of one batch counts for. */
    private static final double REPEAT_WEIGHT = 0.1;

    private record Shape(String name, int cpus, int nodes, double asked) {}

    private final Resource resource;
    private final RunGroup all;
    private final KillHistory kills;
    private final InputTrend inputs;
    private final Map<Shape, RunGroup> sameShape = new HashMap<>();
    private final Map<Double, RunGroup> sameRequest = new HashMap<>();
    private final Set<Shape> measured = new HashSet<>();
    private final Map<TrackedRun, Forecast> forecasts = new HashMap<>();
    private final Map<Caution, TrackRecord> trackRecords = new EnumMap<>(Caution.class);
    private double largestAsked;
    private long lastScored = Long.MIN_VALUE / 2;

    ResourceHistory(Resource resource) {
        this.resource = resource;
        all = new RunGroup(resource);
        kills = new KillHistory(resource);
        inputs = new InputTrend(resource);
    }

    /** Whether a run of the very same name, CPUs and request has been measured. */
    public boolean hasMeasured(RequestedSize request) {
        return measured.contains(exactly(request));
    }

    /** The most that any ended run asked for. */
    public double largestAsked() {
        return largestAsked;
    }

    public TrackRecord trackRecord(Caution caution) {
        return trackRecords.getOrDefault(caution, TrackRecord.NONE);
    }

    public double surprisesOverPrior(RequestedSize request) {
        return sameShape(request).surprises.overPrior();
    }

    public @Nullable LimitKill unresolvedKill(RequestedSize request) {
        return kills.unresolved(request);
    }

    /** The highest memory limit that killed this job between two samples, or 0. Samples cannot show that less will do. */
    public double unsampledKill(RequestedSize request) {
        return kills.highestUnsampled(request);
    }

    public boolean hasFarLargerInputs(RequestedSize request) {
        return inputs.isFarLarger(request);
    }

    public InputTrend.@Nullable Outgrown outgrownBy(RequestedSize request) {
        return inputs.outgrownBy(request);
    }

    public InputTrend.@Nullable Scaled scaledTo(RequestedSize request) {
        return inputs.at(request);
    }

    public @Nullable ArrayOutliers arrayOutliers(RequestedSize request) {
        return hasFarLargerInputs(request) ? null : ArrayOutliers.of(all, resource);
    }

    /** The tasks of an array that died at this limit. */
    public List<Integer> killedTasks(String arrayId) {
        return Run.taskIndices(all.batches().stream()
                .flatMap(batch -> batch.members.stream())
                .map(TrackedRun::run)
                .filter(run -> resource.killed(run) && arrayId.equals(run.arrayId())));
    }

    /** Keeps a forecast, to be scored when its run ends. */
    public void addForecast(TrackedRun tracked, Forecast forecast) {
        forecasts.put(tracked, forecast);
    }

    Resource resource() {
        return resource;
    }

    RunGroup all() {
        return all;
    }

    /** Runs of the same name stem, CPUs, nodes and request. */
    RunGroup sameShape(RequestedSize request) {
        return orEmpty(sameShape.get(shape(request)));
    }

    /** Runs of the same request, on any CPUs. */
    RunGroup sameRequest(RequestedSize request) {
        return orEmpty(sameRequest.get(request.amount(resource)));
    }

    void add(TrackedRun tracked, TrackedRun.Stage stage) {
        if (!isGrouped(stage)) {
            return;
        }
        RequestedSize request = tracked.request();
        RunGroup closest = sameShape.computeIfAbsent(shape(request), key -> new RunGroup(resource));
        closest.add(tracked, stage);
        sameRequest
                .computeIfAbsent(request.amount(resource), key -> new RunGroup(resource))
                .add(tracked, stage);
        all.add(tracked, stage);
        if (stage == TrackedRun.Stage.ENDED) {
            kills.add(tracked);
            largestAsked = Math.max(largestAsked, request.amount(resource));
            inputs.add(tracked);
            if (tracked.measurement(resource).measured()) {
                measured.add(exactly(request));
            }
            scoreForecast(tracked, closest);
        }
    }

    void remove(TrackedRun tracked, TrackedRun.Stage stage) {
        if (isGrouped(stage)) {
            sameShape(tracked.request()).remove(tracked, stage);
            sameRequest(tracked.request()).remove(tracked, stage);
            all.remove(tracked, stage);
        }
        if (stage == TrackedRun.Stage.ENDED) {
            kills.remove(tracked);
            inputs.remove(tracked);
        }
    }

    /** A run that has not ended shows a need only of time, and only once it has started. */
    private boolean isGrouped(TrackedRun.Stage stage) {
        return stage == TrackedRun.Stage.ENDED || (stage == TrackedRun.Stage.RUNNING && resource == Resource.TIME);
    }

    /** Scores a run's forecast, once. A lower bound can show that advice failed, but not that it held. */
    private void scoreForecast(TrackedRun tracked, RunGroup closest) {
        RunMeasurement need = tracked.measurement(resource);
        Forecast forecast = need.amount() > 0 ? forecasts.remove(tracked) : null;
        if (forecast == null) {
            return;
        }
        RequestedSize request = tracked.request();
        boolean surprise = need.amount() > SURPRISE * forecast.largest();
        if (forecast.largest() > 0
                && SURPRISE * forecast.largest() < request.amount(resource)
                && (surprise || need.measured())) {
            closest.surprises.add(
                    surprise, Math.abs(request.at() - lastScored) < RunBatch.SPAN_SECONDS ? REPEAT_WEIGHT : 1);
            lastScored = request.at();
        }
        forecast.cuts().forEach((caution, cut) -> {
            if (need.amount() > cut || need.measured()) {
                trackRecords.put(caution, trackRecord(caution).plus(need.amount() > cut));
            }
        });
    }

    private RunGroup orEmpty(@Nullable RunGroup known) {
        return known == null ? new RunGroup(resource) : known;
    }

    private Shape shape(RequestedSize request) {
        return new Shape(request.stem(), request.cpus(), request.nodes(), request.amount(resource));
    }

    /** With the whole name, on any number of nodes. */
    private Shape exactly(RequestedSize request) {
        return new Shape(request.name(), request.cpus(), 0, request.amount(resource));
    }
}
