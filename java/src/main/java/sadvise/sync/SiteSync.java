package sadvise.sync;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import sadvise.config.SiteConfig;
import sadvise.history.Run;
import sadvise.history.SubmissionRecord;
import sadvise.hook.UserSessions;
import sadvise.job.InputException;
import sadvise.scheduler.slurm.AccountingVisibility;
import sadvise.scheduler.slurm.SlurmException;
import sadvise.store.Leases;
import sadvise.store.RunTable;
import sadvise.store.SubmissionTable;
import sadvise.system.Deadline;

/** Keeps the store up with the whole site's accounting. Login nodes that share a store read it once between them. */
public final class SiteSync {
    /** How often each node looks for a turn, and takes in what the others have stored. */
    public static final Duration INTERVAL = Duration.ofSeconds(20);

    private static final Duration PAUSE = Duration.ofMinutes(1);
    private static final Duration WAIT = Duration.ofSeconds(30);

    /** One query for months of a large site would pass slurmdbd's limit on a reply, and hold it up for minutes. */
    private static final Duration SLICE = Duration.ofDays(3);

    /** Within the overlap, so that what was missed before a change was noticed is read afterwards. */
    private static final Duration PRIVACY_LIFE = HistorySync.OVERLAP.dividedBy(2);

    private final HostServices services;
    private final UserSessions clients;
    private final Leases turns = new Leases("site sync");
    private Instant followed;
    private Deadline privacyLapses = Deadline.after(Duration.ZERO);

    public SiteSync(HostServices services, UserSessions clients) {
        this.services = services;
        this.clients = clients;
        this.followed = services.clock().instant();
    }

    /** How far the site's accounting has been read, if ever. Empty when the store does not say in time. */
    public static Optional<Optional<Instant>> syncedThrough(HostServices services, Duration wait) {
        return Deadline.after(wait).await(services.store().read(new RunTable(services.source()).readThrough("")));
    }

    public void runOnce(SiteConfig site) throws InputException {
        if (jobsAreHidden()) {
            clients.setSiteSyncActive(false);
            return;
        }
        Instant now = services.clock().instant();
        Optional<Boolean> turn = Deadline.after(WAIT).await(services.store().read(turns.acquire(now, PAUSE)));
        clients.setSiteSyncActive(turn.isPresent());
        if (site.store().isShared() && turn.isPresent()) {
            follow(now);
        }
        if (turn.orElse(false)) {
            read(site.historyWindow(), now);
        }
    }

    /** A read of hidden jobs would succeed with none, and move the mark past them for good. */
    private boolean jobsAreHidden() {
        AtomicBoolean hidden = services.counters().jobsHidden;
        if (hidden.get() || privacyLapses.nanosLeft() == 0) {
            privacyLapses = Deadline.after(PRIVACY_LIFE);
            String account = System.getProperty("user.name");
            try {
                boolean now = AccountingVisibility.of(services.slurm(), account).hidesJobs();
                if (hidden.getAndSet(now) != now) {
                    services.log()
                            .accept(
                                    now
                                            ? "PrivateData hides other users' jobs from " + account
                                                    + "; accounting is not read until that is mended"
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
        Instant through = stored.get().orElse(null);
        do {
            through = services.sync().readSite(through, window, SLICE, runs -> {
                clients.add(runs);
                services.store().write(turns.renew(services.clock().instant()));
            });
        } while (through.isBefore(now)
                && services.store().problem().isEmpty()
                && !services.clock().instant().isBefore(now));
        if (stored.get().isEmpty()
                && syncedThrough(services, WAIT).flatMap(time -> time).isPresent()) {
            services.log().accept("the site's accounting has been read for the first time");
        }
    }

    /** Takes in the runs and submissions that other nodes have stored, for the users who are in memory here. */
    private void follow(Instant now) {
        Instant since = followed.minus(HistorySync.OVERLAP);
        for (UserHistoryCache historyCache : clients.historyCaches()) {
            Optional<List<SubmissionRecord>> records = Deadline.after(WAIT)
                    .await(services.store()
                            .read(new SubmissionTable(services.source())
                                    .since(historyCache.user(), followed.minus(INTERVAL))));
            Optional<List<Run>> runs = Deadline.after(WAIT)
                    .await(services.store()
                            .read(new RunTable(services.source()).activeSince(historyCache.user(), since)));
            if (records.isEmpty() || runs.isEmpty()) {
                return;
            }
            records.get().forEach(historyCache::addStored);
            historyCache.add(runs.get());
        }
        followed = now;
    }
}
