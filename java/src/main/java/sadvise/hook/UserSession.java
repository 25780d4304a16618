package sadvise.hook;

import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import sadvise.bridge.HostRequest;
import sadvise.history.ResourceAmounts;
import sadvise.history.SubmissionRecord;
import sadvise.job.Request;
import sadvise.scheduler.slurm.Associations;
import sadvise.sync.RateLimiter;
import sadvise.sync.UserHistoryCache;
import sadvise.sync.UserSync;
import sadvise.system.Deadline;
import sadvise.system.LruMap;
import sadvise.system.RefreshingCache;

/** One user of the host, with all that is kept in memory for them. */
public final class UserSession {
    private static final int OPEN_TICKETS = 64;

    private final UserHistoryCache historyCache;
    private final UserSync sync;
    private final RefreshingCache<String, Associations> associations;
    private final RateLimiter accountReads = new RateLimiter(3, Duration.ofSeconds(10), System::nanoTime);
    private final Map<String, Ticket> tickets = new LruMap<>(OPEN_TICKETS);

    /** Guarded by the lock of {@link UserSessions}. */
    Instant lastUsed = Instant.EPOCH;

    /**
     * A submission whose outcome, an answer or a job id, may still arrive.
     *
     * @param offered what a yes would change; null unless the user is being asked
     */
    record Ticket(SubmissionRecord record, @Nullable ResourceAmounts offered) {}

    UserSession(UserHistoryCache historyCache, UserSync sync, RefreshingCache<String, Associations> associations) {
        this.historyCache = historyCache;
        this.sync = sync;
        this.associations = associations;
    }

    UserHistoryCache historyCache() {
        return historyCache;
    }

    UserSync sync() {
        return sync;
    }

    /** They are read again for a request that names another account, since the user may just have joined it. */
    Optional<Associations> associationsFor(Request request, Deadline deadline) {
        String user = historyCache.user();
        return deadline.await(associations.get(user))
                .map(known -> known.toUser(user, Set.of()).lacksAccountOf(request) && accountReads.tryTake(0)
                        ? deadline.await(associations.refresh(user)).orElse(known)
                        : known);
    }

    /** Records a submission; one that waits for an answer is recorded when that comes, as it may be cancelled. */
    synchronized void open(Ticket ticket) {
        tickets.put(ticket.record.ticket(), ticket);
        if (ticket.offered == null) {
            historyCache.add(ticket.record);
        }
    }

    synchronized void recordOutcome(HostRequest.Outcome outcome, Instant now) {
        Ticket ticket = tickets.remove(outcome.ticket());
        if (ticket == null || outcome.choice() == HostRequest.Choice.CANCEL) {
            return;
        }
        SubmissionRecord was = ticket.record;
        ResourceAmounts applied = outcome.choice() == HostRequest.Choice.UNDELIVERED
                ? ResourceAmounts.NONE
                : ticket.offered != null && outcome.choice() == HostRequest.Choice.APPLY
                        ? ticket.offered
                        : was.applied();
        String jobId = outcome.jobId().matches("\\d{1,20}") ? outcome.jobId() : was.jobId();
        open(new Ticket(
                was.with()
                        .at(ticket.offered != null ? now : was.at())
                        .applied(applied)
                        .jobId(jobId)
                        .build(),
                null));
    }
}
