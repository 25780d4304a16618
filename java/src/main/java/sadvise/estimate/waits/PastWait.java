package sadvise.estimate.waits;

import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import sadvise.history.Run;

/**
 * The wait of one batch: the jobs of one size class that a user submitted in one hour. It lasts from when the first was
 * eligible until the first started, as the others wait behind the user's own jobs. Times are in seconds of the epoch.
 */
public record PastWait(String user, SizeClass size, long submitted, long eligible, long started) {
    private static final long HOUR = 3600;

    /** The batches among runs. A run with no eligible time may have been held, and is left out. */
    public static List<PastWait> of(List<Run> runs) {
        List<PastWait> waits = new ArrayList<>();
        for (Run run : runs) {
            Instant submit = run.submit();
            Instant eligible = run.eligible();
            Instant start = run.start();
            if (submit != null
                    && eligible != null
                    && start != null
                    && !start.isBefore(eligible)
                    && !run.user().isEmpty()) {
                waits.add(of(run.user(), SizeClass.of(run.partition(), run.allocation()), submit, eligible, start));
            }
        }
        return batched(waits);
    }

    /** Each cluster has its own queue. */
    public static boolean areOfOneCluster(List<Run> runs) {
        return runs.stream()
                        .map(Run::cluster)
                        .filter(name -> !name.isEmpty())
                        .distinct()
                        .count()
                <= 1;
    }

    public static PastWait of(String user, SizeClass size, Instant submitted, Instant eligible, Instant started) {
        return new PastWait(
                user, size, submitted.getEpochSecond(), eligible.getEpochSecond(), started.getEpochSecond());
    }

    /** One wait for each batch. */
    public static List<PastWait> batched(List<PastWait> waits) {
        record Batch(String user, SizeClass size, long hour) {}
        Map<Batch, PastWait> batches = new LinkedHashMap<>();
        for (PastWait wait : waits) {
            batches.merge(new Batch(wait.user, wait.size, Math.floorDiv(wait.submitted, HOUR)), wait, PastWait::and);
        }
        return List.copyOf(batches.values());
    }

    /** Any wait of under a minute is a start at once, and counts as one minute. */
    double minutes() {
        return Math.max(1, (started - eligible) / 60.0);
    }

    private PastWait and(PastWait other) {
        return new PastWait(
                user,
                size,
                Math.min(submitted, other.submitted),
                Math.min(eligible, other.eligible),
                Math.min(started, other.started));
    }
}
