package sadvise.sync;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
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
 * in ten seconds, and all users share one more allowance.
 */
public final class UserSync {
    private static final int BURST = 3;
    private static final Duration INTERVAL = Duration.ofSeconds(10);

    /** Without a like submission to prompt it, history this old is still read again, for jobs from other login nodes. */
    private static final Duration STALE = Duration.ofMinutes(1);

    /** Turns of the shared allowance that are kept for submissions that someone is watching. */
    private static final int KEPT_FOR_PEOPLE = 10;

    /** A read that has run for longer is hung or huge, and no further submission waits for it. */
    private static final Duration PATIENCE = Duration.ofSeconds(1);

    private static final Duration FIRST_PATIENCE = Duration.ofSeconds(3);

    /** A job cannot have died and been noticed in less, so reads closer together than this are a loop's. */
    private static final Duration LOOP_PACE = Duration.ofSeconds(2);

    private final UserHistoryCache historyCache;
    private final HostServices services;
    private final Supplier<SiteConfig> site;
    private final RateLimiter own = new RateLimiter(BURST, INTERVAL, System::nanoTime);
    private final RateLimiter shared;
    private final EarlySacctRead headStart;
    private final CompletableFuture<Boolean> first;
    private CompletableFuture<Boolean> latest;
    private Deadline starts;
    private Deadline stale = Deadline.after(STALE);
    private volatile @Nullable Instant through;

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
            EarlySacctRead headStart) {
        this.headStart = headStart;
        this.historyCache = historyCache;
        this.services = services;
        this.site = site;
        this.shared = shared;
        Duration wait = own.reserve().plus(shared.reserve());
        this.starts = Deadline.after(wait);
        this.first = services.background().after(wait, "reading accounting", this::read);
        this.latest = first;
    }

    /** The first read, while it is not done. */
    public synchronized Optional<Refresh> pendingFirstRead() {
        return first.isDone() ? Optional.empty() : Optional.of(new Refresh(first, hasJustStarted(FIRST_PATIENCE)));
    }

    public boolean hasRead() {
        return through != null;
    }

    /** Whether a read is due for its own sake. Age is no reason while the whole site is being read anyway. */
    public synchronized boolean isStale(boolean siteIsRead) {
        return (!siteIsRead && stale.nanosLeft() == 0) || latest.isCompletedExceptionally();
    }

    /** Starts or queues a read, or joins the one that is. Empty when the site's allowance is spent. */
    public synchronized Optional<Refresh> request(boolean watched) {
        boolean rested = System.nanoTime() - starts.nanos() > LOOP_PACE.toNanos();
        if (latest.isDone()) {
            if (!shared.tryTake(watched ? 0 : KEPT_FOR_PEOPLE)) {
                return Optional.empty();
            }
            // After a failure or a hang, slurmdbd is not waited for until it has answered again.
            boolean failed = latest.isCompletedExceptionally();
            Duration wait = own.reserve();
            starts = Deadline.after(failed ? INTERVAL : wait);
            stale = Deadline.after(STALE);
            latest = services.background().after(wait, "reading accounting", this::read);
            Instant known = through;
            if (watched && rested && wait.isZero() && known != null && own.tryTake(0) && shared.tryTake(0)) {
                CompletableFuture<Boolean> whole = latest;
                services.background().run(Duration.ZERO, "glancing at accounting", () -> glance(known, whole));
            }
        }
        return Optional.of(new Refresh(latest, hasJustStarted(PATIENCE)));
    }

    /** A whole read barely fits a submission's wait. This one takes half as long, and stands in for its kills until it is done. */
    private void glance(Instant since, CompletableFuture<Boolean> whole) {
        List<Run> runs = new ArrayList<>();
        try {

            new Sacct(services.slurm())
                    .withoutTres()
                    .runs(historyCache.user(), since, services.clock().instant().plus(STALE), runs::add);
        } catch (SlurmException reportedByTheWholeRead) {
            return;
        }
        if (!whole.isDone()) {
            historyCache.addKills(runs);
        }
    }

    private boolean hasJustStarted(Duration timeout) {
        long running = System.nanoTime() - starts.nanos();
        return running >= 0 && running < timeout.toNanos();
    }

    private boolean read() throws InputException {
        Instant known = through != null ? through : historyCache.storedThrough().orElse(null);
        if (services.singleSubmission() && !StoredRateLimiter.tryTake(services, BURST, INTERVAL) && known != null) {
            through = known;
            return false;
        }
        Duration window = site.get().historyWindow();
        Optional<HistorySync.Fetched> early = through == null ? headStart.following(known) : Optional.empty();
        HistorySync.Fetched fetched = early.isPresent()
                ? services.sync().keep(historyCache.user(), early.get())
                : services.sync().read(historyCache.user(), known, window, () -> {});
        if (through == null && known != null && !historyCache.hasStoredRuns()) {
            fetched = services.sync().read(historyCache.user(), null, window, () -> {});
        }
        historyCache.add(fetched.runs());
        through = fetched.reached();
        services.counters().synced.set(fetched.reached());
        headStart.leave(fetched.reached());
        return true;
    }
}
