package sadvise.sync;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import sadvise.config.SiteConfig;
import sadvise.history.Run;
import sadvise.job.InputException;
import sadvise.scheduler.slurm.Sacct;
import sadvise.scheduler.slurm.SlurmException;
import sadvise.system.Deadline;

/**
 * Reads one user's newest accounting. slurmdbd serves the whole site, so a user gets three reads at once and then one
 * in ten seconds, and all users share a second rate limit.
 */
public final class UserSync {
    private static final int BURST = 3;
    private static final Duration INTERVAL = Duration.ofSeconds(10);

    /** Without a similar submission to prompt it, history this old is still read again, for jobs from other login nodes. */
    private static final Duration STALE = Duration.ofMinutes(1);

    /** Permits of the shared rate limit that are reserved for submissions that someone is watching. */
    private static final int RESERVED_FOR_INTERACTIVE = 10;

    /** A read that has run for longer is hung or huge, and no further submission waits for it. */
    private static final Duration READ_TIMEOUT = Duration.ofSeconds(1);

    private static final Duration FIRST_READ_TIMEOUT = Duration.ofSeconds(3);

    /** A job cannot have died and been noticed in less, so reads closer together than this are a loop's. */
    private static final Duration LOOP_INTERVAL = Duration.ofSeconds(2);

    private final UserHistoryCache historyCache;
    private final HostServices services;
    private final Supplier<SiteConfig> site;
    private final LongSupplier nanoTime;
    private final RateLimiter own;
    private final RateLimiter shared;
    private final EarlySacctRead earlyRead;
    private final CompletableFuture<Boolean> first;
    private CompletableFuture<Boolean> latest;
    /** When the latest read started, or is to. */
    private long startsAt;

    private long requestedAt;

    /** The time through which the runs in memory reach. */
    private volatile @Nullable Instant through;

    /** The store's mark, once the last read has been stored or has failed to be. */
    private volatile CompletableFuture<Optional<Instant>> mark = new CompletableFuture<>();

    /** A read that is under way or queued. It is worth waiting for only when it has started. */
    public record Refresh(CompletableFuture<Boolean> done, boolean started) {
        /** Waits for the read, and gives it if it is still to finish. */
        public Optional<CompletableFuture<Boolean>> unlessDoneBy(Deadline deadline) {
            return started && deadline.await(done).isPresent() ? Optional.empty() : Optional.of(done);
        }
    }

    public UserSync(
            UserHistoryCache historyCache,
            HostServices services,
            Supplier<SiteConfig> site,
            RateLimiter shared,
            EarlySacctRead earlyRead,
            LongSupplier nanoTime) {
        this.nanoTime = nanoTime;
        this.own = new RateLimiter(BURST, INTERVAL, nanoTime);
        this.earlyRead = earlyRead;
        this.historyCache = historyCache;
        this.services = services;
        this.site = site;
        this.shared = shared;
        Duration wait = own.reserve().plus(shared.reserve());
        this.requestedAt = nanoTime.getAsLong();
        this.startsAt = requestedAt + wait.toNanos();
        this.first = services.background().after(wait, "reading accounting", this::read);
        this.latest = first;
    }

    /** The first read, while it is not done. */
    public synchronized Optional<Refresh> pendingFirstRead() {
        return first.isDone() ? Optional.empty() : Optional.of(new Refresh(first, hasJustStarted(FIRST_READ_TIMEOUT)));
    }

    public boolean hasRead() {
        return through != null;
    }

    /** Whether a read is due for its own sake. Age is no reason while the whole site is being read anyway. */
    public synchronized boolean isStale(boolean siteSyncIsActive) {
        return (!siteSyncIsActive && nanoTime.getAsLong() - requestedAt >= STALE.toNanos())
                || latest.isCompletedExceptionally();
    }

    /** Starts or queues a read, or joins the one that is. Empty when the shared rate limit is reached. */
    public synchronized Optional<Refresh> request(boolean watched) {
        boolean outsideLoop = nanoTime.getAsLong() - startsAt > LOOP_INTERVAL.toNanos();
        if (latest.isDone()) {
            if (!shared.tryTake(watched ? 0 : RESERVED_FOR_INTERACTIVE)) {
                return Optional.empty();
            }
            // After a failure or a hang, slurmdbd is not waited for until it has answered again.
            boolean failed = latest.isCompletedExceptionally();
            Duration wait = own.reserve();
            requestedAt = nanoTime.getAsLong();
            startsAt = requestedAt + (failed ? INTERVAL : wait).toNanos();
            latest = services.background().after(wait, "reading accounting", this::read);
            Instant known = through;
            if (watched && outsideLoop && wait.isZero() && known != null && own.tryTake(0) && shared.tryTake(0)) {
                CompletableFuture<Boolean> fullRead = latest;
                services.background().run(Duration.ZERO, "checking for killed jobs", () -> readKills(known, fullRead));
            }
        }
        return Optional.of(new Refresh(latest, hasJustStarted(READ_TIMEOUT)));
    }

    /** A full read barely fits in a submission's deadline. This one has fewer columns, and reports killed jobs sooner. */
    private void readKills(Instant since, CompletableFuture<Boolean> fullRead) {
        List<Run> runs = new ArrayList<>();
        try {

            new Sacct(services.slurm())
                    .withoutTres()
                    .runs(historyCache.user(), since, services.clock().instant().plus(STALE), runs::add);
        } catch (SlurmException reportedByTheFullRead) {
            return;
        }
        if (!fullRead.isDone()) {
            historyCache.addKills(runs);
        }
    }

    private boolean hasJustStarted(Duration timeout) {
        long running = nanoTime.getAsLong() - startsAt;
        return running >= 0 && running < timeout.toNanos();
    }

    /**
     * Reads on from the store's mark, so that runs which could not be stored are read again. While the store is busy or
     * down that would be no use, and only what memory lacks is read.
     */
    private boolean read() throws InputException {
        if (through == null) {
            mark = CompletableFuture.completedFuture(historyCache.storedThrough());
        }
        Instant stored = mark.getNow(Optional.empty()).orElse(null);
        Instant from =
                through == null || (mark.isDone() && services.store().problem().isEmpty()) ? stored : through;
        if (services.singleSubmission() && !StoredRateLimiter.tryTake(services, BURST, INTERVAL) && from != null) {
            through = from;
            return false;
        }
        Duration window = site.get().historyWindow();
        Optional<HistorySync.Fetched> early = through == null ? earlyRead.following(from) : Optional.empty();
        HistorySync.Result result = early.isPresent()
                ? services.sync().save(historyCache.user(), early.get())
                : services.sync().read(historyCache.user(), from, window, () -> {});
        if (through == null && from != null && !historyCache.hasStoredRuns()) {
            result = services.sync().read(historyCache.user(), null, window, () -> {});
        }
        historyCache.add(result.runs());
        through = result.reached();
        mark = mark.thenCombine(result.mark(), (before, after) -> after.or(() -> before));
        services.counters().synced.set(result.reached());
        earlyRead.leave(result.reached());
        return true;
    }
}
