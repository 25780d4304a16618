package sadvise.estimate.evidence;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import sadvise.estimate.Resource;
import sadvise.estimate.RunMeasurement;
import sadvise.estimate.similar.RequestedSize;
import sadvise.estimate.similar.TrackedRun;

/** The latest runs of one degree of similarity, for one resource. Its size is bounded, and so is the cost of reading it. */
final class RunGroup {
    private static final int RECENT = 10;
    private static final int RECENT_WITHOUT_NAMES = 4;

    private static final int KEPT = 30;

    /** A run that is this far past its limit has ended unseen. */
    private static final long OVERDUE_SECONDS = 3600;

    /** What a run from before the script was edited counts for. */
    private static final double EDITED_WEIGHT = 0.3;

    private static final Comparator<TrackedRun> BY_START =
            Comparator.comparingLong(TrackedRun::started).thenComparingInt(TrackedRun::serial);

    /** How often a run has needed far more than any before it. */
    final DecayingRate surprises = new DecayingRate(0.1, 2, 0.05);

    private final Resource resource;
    private final List<RunBatch> batches = new ArrayList<>(2);
    private final TreeSet<TrackedRun> running = new TreeSet<>(BY_START);

    RunGroup(Resource resource) {
        this.resource = resource;
    }

    void add(TrackedRun tracked, TrackedRun.Stage stage) {
        if (stage == TrackedRun.Stage.ENDED) {
            addEnded(tracked);
            return;
        }

        running.add(tracked);
    }

    void remove(TrackedRun tracked, TrackedRun.Stage stage) {
        if (stage != TrackedRun.Stage.ENDED) {

            running.remove(tracked);
            return;
        }
        for (RunBatch batch : batches) {
            if (batch.accepts(tracked.request()) && batch.remove(tracked)) {
                batches.removeIf(each -> each.members.isEmpty());
                return;
            }
        }
    }

    /** How many batches an estimate starts from. Without names, older ones are likely to be other work. */
    static int recentFor(RequestedSize request) {
        return request.isNamed() ? RECENT : RECENT_WITHOUT_NAMES;
    }

    /** Oldest first. */
    List<RunBatch> batches() {
        return batches;
    }

    /** What these runs say of a request, or null when none of them measured a need. */
    @Nullable
    UsageEvidence evidenceFor(RequestedSize request) {
        int recent = recentFor(request);
        int runs = 0;
        double weight = 0;
        int measuredBatches = 0;
        double largest = 0;
        double used = 0;
        double ever = 0;
        double logs = 0;
        long lastEnd = 0;
        boolean edited = true;
        for (int i = batches.size() - 1; i >= 0; i--) {
            RunBatch batch = batches.get(i);
            double growth = batch.growthOn(request);
            ever = Math.max(ever, batch.largest * growth);
            if (measuredBatches < recent) {
                largest = ever;
                used = Math.max(used, batch.largest);
            }
            if (batch.measured > 0 && measuredBatches++ < recent) {
                boolean other = !request.bodyDigest().isEmpty()
                        && !batch.request.bodyDigest().isEmpty()
                        && !request.bodyDigest().equals(batch.request.bodyDigest());
                edited &= other;
                runs += batch.measured;
                weight += batch.measured * (other ? EDITED_WEIGHT : 1);
                logs += batch.logSum / batch.measured;

                lastEnd = Math.max(lastEnd, batch.lastEnd);
            }
        }
        if (runs == 0) {
            return null;
        }
        double mean = logs / Math.min(measuredBatches, recent);

        return new UsageEvidence(
                runs,
                weight,
                measuredBatches,
                largest,
                largest > used,
                ever,
                Math.exp(mean),
                longestRunning(request.at()),
                lastEnd,
                edited);
    }

    private double longestRunning(long now) {
        for (TrackedRun tracked : running) {
            long elapsed = now - tracked.started();
            if (tracked.request().time() == 0 || elapsed <= tracked.request().time() + OVERDUE_SECONDS) {
                return Math.max(0, elapsed);
            }
        }
        return 0;
    }

    private void addEnded(TrackedRun tracked) {
        RunMeasurement measurement = tracked.measurement(resource);
        if (measurement.amount() == 0) {
            return;
        }
        for (int i = batches.size() - 1; i >= 0; i--) {
            if (batches.get(i).accepts(tracked.request())) {
                batches.get(i).add(tracked);
                return;
            }
        }
        // A string of early failures must not push out the runs that worked.
        if (!measurement.measured()
                && !batches.isEmpty()
                && measurement.amount() <= batches.get(batches.size() - 1).largest) {
            return;
        }
        RunBatch batch = new RunBatch(resource, tracked);
        batch.add(tracked);
        int at = batches.size();
        while (at > 0 && batches.get(at - 1).firstEnd > batch.firstEnd) {
            at--;
        }
        batches.add(at, batch);
        if (batches.size() > KEPT) {
            batches.remove(0);
        }
    }
}
