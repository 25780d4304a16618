package sadvise.sync;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import sadvise.estimate.waits.PastWait;
import sadvise.estimate.waits.WaitFigures;
import sadvise.job.InputException;
import sadvise.store.RunTable;
import sadvise.store.Store;
import sadvise.system.Deadline;

/** Keeps the site's wait figures in memory. They are worked out from the store, so Slurm is asked nothing. */
public final class SiteWaits {
    /** How often to see whether a refresh is due. The first comes after the service has started and warmed up. */
    public static final Duration INTERVAL = Duration.ofSeconds(10);

    private static final Duration REFRESH_AFTER = Duration.ofHours(1);
    private static final Duration RETRY_AFTER = Duration.ofMinutes(5);

    /** Figures are dropped when accounting has not been read for this long. */
    private static final Duration MAX_AGE = Duration.ofDays(1);

    private static final Duration STORE_WAIT = Duration.ofSeconds(30);

    /** Bounds the memory that one user's jobs take. */
    private static final int MOST_PER_USER = 2_000;

    /** The newest of the site's that are used. Each takes about 200 bytes while the figures are worked out. */
    private static final int MOST_IN_ALL = 300_000;

    private final HostServices services;
    private volatile Snapshot latest = new Snapshot(WaitFigures.NONE, Instant.EPOCH);
    private Instant due = Instant.EPOCH;

    private record Snapshot(WaitFigures figures, Instant through) {}

    public SiteWaits(HostServices services) {
        this.services = services;
    }

    /** Never waits. */
    public WaitFigures current() {
        Snapshot known = latest;
        return isRecent(known.through) && !services.counters().jobsHidden.get() ? known.figures : WaitFigures.NONE;
    }

    public void refreshIfDue() throws InputException {
        Instant now = services.clock().instant();
        if (now.isBefore(due)) {
            return;
        }
        Optional<Instant> through = SiteSync.syncedThrough(services, STORE_WAIT)
                .flatMap(mark -> mark)
                .filter(this::isRecent);
        if (through.isPresent()) {
            due = now.plus(RETRY_AFTER);
            latest = new Snapshot(WaitFigures.at(now, readWaits(now.minus(WaitFigures.NEEDED))), through.get());
            due = now.plus(REFRESH_AFTER);
        }
    }

    private boolean isRecent(Instant time) {
        return time.plus(MAX_AGE).isAfter(services.clock().instant());
    }

    /** A user at a time, so that a submission's own read of the store waits for no more than that. */
    private List<PastWait> readWaits(Instant since) throws InputException {
        RunTable runs = new RunTable(services.source());
        List<PastWait> waits = new ArrayList<>();
        for (Optional<String> user = read(runs.userAfter(""));
                user.isPresent();
                user = read(runs.userAfter(user.get()))) {
            waits.addAll(PastWait.batched(read(runs.waitsSince(user.get(), since, MOST_PER_USER))));
        }
        return waits.stream()
                .sorted(Comparator.comparingLong(PastWait::eligible).reversed())
                .limit(MOST_IN_ALL)
                .toList();
    }

    private <T> T read(Store.Read<T> read) throws InputException {
        return Deadline.after(STORE_WAIT)
                .await(services.store().read(read))
                .orElseThrow(() -> new InputException("the store failed, or did not answer in time"));
    }
}
