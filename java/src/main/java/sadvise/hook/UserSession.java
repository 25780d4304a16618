package sadvise.hook;

import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import sadvise.bridge.HostRequest;
import sadvise.cluster.AccountingConfig;
import sadvise.config.SiteConfig;
import sadvise.context.RefreshingValue;
import sadvise.history.JobSize;
import sadvise.history.SubmissionRecord;
import sadvise.scheduler.slurm.Associations;
import sadvise.sync.EarlySacctRead;
import sadvise.sync.HostServices;
import sadvise.sync.RateLimiter;
import sadvise.sync.UserHistoryCache;
import sadvise.sync.UserSync;
import sadvise.system.Recent;

/** One user of the host, with all that is kept in memory for them. */
public final class UserSession {
    private static final int OPEN_TICKETS = 64;

    private static final Duration ASSOCIATIONS_LIFE = Duration.ofMinutes(10);

    private final UserHistoryCache historyCache;
    private final UserSync sync;
    private final Supplier<CompletableFuture<Associations>> readAssociations;
    private final Map<String, Ticket> tickets = new Recent<>(OPEN_TICKETS);

    private @Nullable RefreshingValue<Associations> associations;

    /**
     * A submission of which more may be heard.
     *
     * @param offered what a yes would change; null unless the user is being asked
     */
    record Ticket(SubmissionRecord record, @Nullable JobSize offered) {}

    UserSession(
            String name,
            HostServices services,
            Supplier<SiteConfig> site,
            Supplier<AccountingConfig> accounting,
            RateLimiter shared,
            EarlySacctRead headStart,
            Runnable makeRoom) {
        this.historyCache = new UserHistoryCache(name, services, accounting, makeRoom);
        this.sync = new UserSync(historyCache, services, site, shared, headStart);
        this.readAssociations = () -> services.background()
                .start("reading a user's accounts", () -> Associations.fetch(services.slurm(), name));
    }

    UserHistoryCache historyCache() {
        return historyCache;
    }

    UserSync sync() {
        return sync;
    }

    synchronized CompletableFuture<Associations> associations() {
        associations = associations != null ? associations : new RefreshingValue<>(ASSOCIATIONS_LIFE, readAssociations);
        return associations.get();
    }

    /** Records a submission; one that waits for an answer is recorded when that comes, as it may be cancelled. */
    synchronized void open(Ticket ticket) {
        tickets.put(ticket.record.ticket(), ticket);
        if (ticket.offered == null) {
            historyCache.add(ticket.record);
        }
    }

    public synchronized void recordOutcome(HostRequest.Outcome outcome, Instant now) {
        Ticket ticket = tickets.remove(outcome.ticket());
        if (ticket == null || outcome.choice() == HostRequest.Choice.CANCEL) {
            return;
        }
        SubmissionRecord was = ticket.record;
        JobSize applied =
                ticket.offered != null && outcome.choice() == HostRequest.Choice.APPLY ? ticket.offered : was.applied();
        String jobId = outcome.jobId().matches("\\d{1,20}") ? outcome.jobId() : was.jobId();
        open(new Ticket(
                new SubmissionRecord(
                        was.ticket(),
                        was.user(),
                        ticket.offered != null ? now : was.at(),
                        was.name(),
                        was.signature(),
                        was.bodyDigest(),
                        was.inputs(),
                        was.asked(),
                        was.advised(),
                        applied,
                        jobId),
                null));
    }
}
