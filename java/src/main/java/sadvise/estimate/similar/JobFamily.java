package sadvise.estimate.similar;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;
import sadvise.estimate.Resource;
import sadvise.estimate.evidence.AdvisedCuts;
import sadvise.estimate.evidence.ResourceHistory;
import sadvise.estimate.evidence.TrackRecord;
import sadvise.estimate.evidence.UserSizingStats;
import sadvise.history.Run;
import sadvise.history.SubmissionRecord;

/** One user's runs of one job. */
public final class JobFamily {
    private static final int RECENT = 40;

    /** A submission that has not shown up in accounting by now was refused, or only a test. */
    private static final Duration RECEIPT_WAIT = Duration.ofHours(1);

    public final AdvisedCuts cuts = new AdvisedCuts();

    final JobIdentity identity;
    private final ResourceHistory memory;
    private final ResourceHistory time;
    private final Set<TrackedRun> entries = new LinkedHashSet<>();
    private final List<TrackedRun> recent = new ArrayList<>();
    private final TreeMap<Instant, String> unlinked = new TreeMap<>();

    JobFamily(JobIdentity identity, UserSizingStats memoryHabits, UserSizingStats timeHabits) {
        this.identity = identity;
        memory = new ResourceHistory(Resource.MEMORY, memoryHabits);
        time = new ResourceHistory(Resource.TIME, timeHabits);
    }

    /** The same from one day to the next. */
    public String key() {
        return identity.key();
    }

    /** The script's or job's name, with {@code *} for what varies. */
    public String name() {
        return identity.label();
    }

    /** Every run, in the order of submission. */
    public List<Run> runs() {
        return entries.stream()
                .sorted(Comparator.<TrackedRun>comparingLong(entry -> entry.ask.at())
                        .thenComparingInt(entry -> entry.serial))
                .map(entry -> entry.run)
                .toList();
    }

    public TrackRecord trackRecord(Resource resource) {
        return history(resource).trackRecord();
    }

    public ResourceHistory history(Resource resource) {
        return resource == Resource.MEMORY ? memory : time;
    }

    public boolean isEmpty() {
        return entries.isEmpty();
    }

    /** The latest runs to end, oldest first. */
    public List<TrackedRun> recent() {
        return recent;
    }

    void join(TrackedRun entry) {
        entries.add(entry);
        entry.family = this;
    }

    void leave(TrackedRun entry) {
        entries.remove(entry);
        entry.family = null;
    }

    /** Counts a member at its present stage. */
    public void count(TrackedRun entry) {
        memory.add(entry);
        time.add(entry);
        if (entry.stage == TrackedRun.Stage.ENDED && Resource.TIME.needed(entry.run) > 0) {
            int at = recent.size();
            while (at > 0 && recent.get(at - 1).ended() > entry.ended()) {
                at--;
            }
            recent.add(at, entry);
            if (recent.size() > RECENT) {
                recent.remove(0);
            }
        }
        if (entry.stage == TrackedRun.Stage.ENDED) {
            cuts.judge(entry);
        }
    }

    /** Undoes {@link #count}, before the member changes. */
    public void discount(TrackedRun entry) {
        memory.remove(entry);
        time.remove(entry);
        if (entry.stage == TrackedRun.Stage.ENDED) {
            recent.remove(entry);
        }
    }

    public void expect(SubmissionRecord record) {
        unlinked.put(record.at(), record.ticket());
    }

    public void arrived(SubmissionRecord record) {
        unlinked.remove(record.at(), record.ticket());
    }

    public boolean awaitsEnd(Instant now) {
        return time.all.open() > 0 || unlinked.ceilingKey(now.minus(RECEIPT_WAIT)) != null;
    }
}
