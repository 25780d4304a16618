package sadvise.estimate.similar;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import sadvise.estimate.Resource;
import sadvise.estimate.evidence.DecayingRate;
import sadvise.estimate.evidence.RunMeasurement;
import sadvise.estimate.evidence.UsageEvidence;

/** The latest runs of one degree of likeness, for one resource. Its size is bounded, and so is the cost of reading it. */
public final class RunGroup {
    private static final int RECENT = 10;
    private static final int RECENT_WITHOUT_NAMES = 4;

    private static final int KEPT = 30;

    /** A run that is this far past its limit has ended unseen. */
    private static final long OVERDUE_SECONDS = 3600;

    /** What a run from before the script was edited counts for. */
    private static final double EDITED_WEIGHT = 0.3;

    private static final Comparator<TrackedRun> BY_START =
            Comparator.comparingLong(TrackedRun::started).thenComparingInt(entry -> entry.serial);

    /** How often a run has needed far more than any before it. */
    public final DecayingRate surprises = new DecayingRate(0.1, 2, 0.05);

    private final Resource resource;
    private final List<RunBatch> batches = new ArrayList<>(2);
    private final TreeSet<TrackedRun> running = new TreeSet<>(BY_START);
    private int open;

    public RunGroup(Resource resource) {
        this.resource = resource;
    }

    public void add(TrackedRun entry) {
        if (entry.stage == TrackedRun.Stage.ENDED) {
            addEnded(entry);
            return;
        }
        open++;
        if (entry.stage == TrackedRun.Stage.RUNNING && resource == Resource.TIME) {
            running.add(entry);
        }
    }

    public void remove(TrackedRun entry) {
        if (entry.stage != TrackedRun.Stage.ENDED) {
            open--;
            running.remove(entry);
            return;
        }
        for (RunBatch batch : batches) {
            if (batch.takes(entry.ask) && batch.remove(entry)) {
                batches.removeIf(each -> each.entries.isEmpty());
                return;
            }
        }
    }

    /** How many batches an estimate starts from. Without names, older ones are likely to be other work. */
    public static int recentFor(RequestedSize ask) {
        return ask.isNamed() ? RECENT : RECENT_WITHOUT_NAMES;
    }

    public int open() {
        return open;
    }

    /** Oldest first. */
    public List<RunBatch> batches() {
        return batches;
    }

    /** What these runs say of a request, or null when none of them measured a need. */
    public @Nullable UsageEvidence evidenceFor(RequestedSize ask) {
        int recent = recentFor(ask);
        int runs = 0;
        double weight = 0;
        int looks = 0;
        double largest = 0;
        double ever = 0;

        double logs = 0;

        long lastEnd = 0;
        boolean edited = true;
        for (int i = batches.size() - 1; i >= 0; i--) {
            RunBatch batch = batches.get(i);
            double growth = batch.growthOn(ask);
            ever = Math.max(ever, batch.largest * growth);
            largest = looks < recent ? ever : largest;
            if (batch.telling > 0 && looks++ < recent) {
                boolean other = !ask.bodyDigest().isEmpty()
                        && !batch.ask.bodyDigest().isEmpty()
                        && !ask.bodyDigest().equals(batch.ask.bodyDigest());
                edited &= other;
                runs += batch.telling;
                weight += batch.telling * (other ? EDITED_WEIGHT : 1);
                logs += batch.logSum / batch.telling;

                lastEnd = Math.max(lastEnd, batch.lastEnd);
            }
        }
        if (runs == 0) {
            return null;
        }
        double mean = logs / Math.min(looks, recent);

        return new UsageEvidence(
                runs, weight, looks, largest, ever, Math.exp(mean), longestRunning(ask.at()), lastEnd, edited);
    }

    private double longestRunning(long now) {
        for (TrackedRun entry : running) {
            long elapsed = now - entry.started();
            if (entry.ask.time() == 0 || elapsed <= entry.ask.time() + OVERDUE_SECONDS) {
                return Math.max(0, elapsed);
            }
        }
        return 0;
    }

    private void addEnded(TrackedRun entry) {
        RunMeasurement reading = entry.reading(resource);
        if (reading.amount() == 0) {
            return;
        }
        for (int i = batches.size() - 1; i >= 0; i--) {
            if (batches.get(i).takes(entry.ask)) {
                batches.get(i).add(entry);
                return;
            }
        }
        // A string of early failures must not push out the runs that worked.
        if (!reading.telling() && !batches.isEmpty() && reading.amount() <= batches.get(batches.size() - 1).largest) {
            return;
        }
        RunBatch batch = new RunBatch(resource, entry);
        batch.add(entry);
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
