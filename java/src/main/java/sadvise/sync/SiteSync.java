package sadvise.sync;

import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import sadvise.config.SiteConfig;
import sadvise.estimate.Resource;
import sadvise.history.Run;
import sadvise.history.SubmissionRecord;
import sadvise.job.InputException;
import sadvise.notify.BadCutNotifier;
import sadvise.scheduler.slurm.AccountingVisibility;
import sadvise.scheduler.slurm.SlurmException;
import sadvise.store.Lease;
import sadvise.store.RunTable;
import sadvise.store.SubmissionTable;
import sadvise.system.Deadline;

/** Keeps the store up with the whole site's accounting. Login nodes that share a store read it once between them. */
public final class SiteSync {
    /** How often each node tries to acquire the lease, and loads what the others have stored. */
    public static final Duration INTERVAL = Duration.ofSeconds(20);

    private static final Duration LEASE_TIME = Duration.ofMinutes(1);
    private static final Duration WAIT = Duration.ofSeconds(30);

    /** One query for months of a large site would exceed slurmdbd's limit on a reply, and hold it up for minutes. */
    private static final Duration SLICE = Duration.ofDays(3);

    /** Within the overlap, so that what was missed before a change was noticed is read afterwards. */
    private static final Duration PRIVACY_CHECK_INTERVAL = HistorySync.OVERLAP.dividedBy(2);

    private final HostServices services;
    private final Supplier<List<UserHistoryCache>> cachedHistories;
    private final Function<String, UserHistoryCache> loadHistory;

    /** The users who are not in memory, and whose jobs have just been read as killed at a limit. */
    private final Set<String> killed = ConcurrentHashMap.newKeySet();

    private final Lease lease = new Lease("site sync");
    private Instant loadedThrough;
    private Deadline nextPrivacyCheck = Deadline.after(Duration.ZERO);

    public SiteSync(
            HostServices services,
            Supplier<List<UserHistoryCache>> cachedHistories,
            Function<String, UserHistoryCache> loadHistory) {
        this.loadHistory = loadHistory;
        this.services = services;
        this.cachedHistories = cachedHistories;
        this.loadedThrough = services.clock().instant();
    }

    /** How far the site's accounting has been read, if ever. Empty when the store does not say in time. */
    public static Optional<Optional<Instant>> syncedThrough(HostServices services, Duration wait) {
        return Deadline.after(wait).await(services.store().read(new RunTable(services.source()).readThrough("")));
    }

    public void runOnce(SiteConfig site) throws InputException {
        if (jobsAreHidden()) {
            services.counters().siteSyncActive.set(false);
            return;
        }
        Instant now = services.clock().instant();
        Optional<Boolean> acquired = Deadline.after(WAIT).await(services.store().read(lease.acquire(now, LEASE_TIME)));
        services.counters().siteSyncActive.set(acquired.isPresent());
        if (site.store().isShared() && acquired.isPresent()) {
            loadFromOtherNodes(now);
        }
        if (acquired.orElse(false)) {
            read(site.historyWindow(), now);
            lookForBadCuts();
        }
    }

    /** A history tells its user of the jobs that died of a cut. They may never submit again, so it is loaded here. */
    private void lookForBadCuts() {
        for (String user : List.copyOf(killed)) {
            Optional<Boolean> resized = Deadline.after(WAIT)
                    .await(services.store().read(new SubmissionTable(services.source()).wasResized(user)));
            if (resized.isEmpty()) {
                return;
            }
            if (resized.get()) {
                loadHistory.apply(user).add(List.of());
            }
            killed.remove(user);
        }
    }

    /** A read of hidden jobs would succeed with none, and move the mark past them for good. */
    private boolean jobsAreHidden() {
        AtomicBoolean hidden = services.counters().jobsHidden;
        if (hidden.get() || nextPrivacyCheck.nanosLeft() == 0) {
            nextPrivacyCheck = Deadline.after(PRIVACY_CHECK_INTERVAL);
            String account = System.getProperty("user.name");
            try {
                boolean now = AccountingVisibility.of(services.slurm(), account).hidesJobs();
                if (hidden.getAndSet(now) != now) {
                    services.log()
                            .accept(
                                    now
                                            ? "PrivateData hides other users' jobs from " + account
                                                    + "; accounting is not read until that is fixed"
                                            : "other users' jobs are no longer hidden");
                }
            } catch (SlurmException e) {
                services.log().accept("cannot tell whether jobs are hidden: " + e.getMessage());
            }
        }
        return hidden.get();
    }

    private void read(Duration window, Instant now) throws InputException {
        Optional<Optional<Instant>> stored = syncedThrough(services, WAIT);
        if (stored.isEmpty()) {
            return;
        }
        Optional<Instant> mark = stored.get();
        do {
            mark = services.sync().readSite(mark.orElse(null), window, SLICE, this::onBatch);
        } while (mark.filter(now::isAfter).isPresent()
                && !services.clock().instant().isBefore(now));
        if (stored.get().isEmpty() && mark.isPresent()) {
            services.log().accept("the site's accounting has been read for the first time");
        }
    }

    /** Adds the runs to the histories that are in memory, and renews the lease. */
    private void onBatch(List<Run> runs) {
        Map<String, List<Run>> byUser =
                runs.stream().collect(Collectors.groupingBy(Run::user, HashMap::new, Collectors.toList()));
        for (UserHistoryCache history : cachedHistories.get()) {
            Optional.ofNullable(byUser.remove(history.user())).ifPresent(history::add);
        }
        Instant recent = services.clock().instant().minus(BadCutNotifier.RECENT);
        byUser.values().stream()
                .flatMap(List::stream)
                .filter(run -> run.end() != null && run.end().isAfter(recent))
                .filter(run -> Resource.MEMORY.killed(run) || Resource.TIME.killed(run))
                .forEach(run -> killed.add(run.user()));
        services.store().write(lease.renew(services.clock().instant()));
    }

    /** Loads the runs and submissions that other nodes have stored, for the users who are in memory here. */
    private void loadFromOtherNodes(Instant now) {
        Instant since = loadedThrough.minus(HistorySync.OVERLAP);
        for (UserHistoryCache historyCache : cachedHistories.get()) {
            Optional<List<SubmissionRecord>> records = Deadline.after(WAIT)
                    .await(services.store()
                            .read(new SubmissionTable(services.source())
                                    .since(historyCache.user(), loadedThrough.minus(INTERVAL))));
            Optional<List<Run>> runs = Deadline.after(WAIT)
                    .await(services.store()
                            .read(new RunTable(services.source()).activeSince(historyCache.user(), since)));
            if (records.isEmpty() || runs.isEmpty()) {
                return;
            }
            records.get().forEach(historyCache::addStored);
            historyCache.add(runs.get());
        }
        loadedThrough = now;
    }
}
