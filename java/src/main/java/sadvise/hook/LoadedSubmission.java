package sadvise.hook;

import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import sadvise.context.ContextLoader;
import sadvise.engine.Context;
import sadvise.engine.Decision;
import sadvise.engine.Job;
import sadvise.engine.Purpose;
import sadvise.estimate.UserHistory;
import sadvise.notify.Notifier;
import sadvise.notify.SubmitOrigin;
import sadvise.system.Deadline;

/**
 * A submission with what the host could fetch for it in time.
 *
 * @param pendingSync a read of accounting that could still change the advice
 */
record LoadedSubmission(
        Job job,
        Purpose purpose,
        SubmitOrigin origin,
        UserSession session,
        ContextLoader context,
        boolean knowsCluster,
        Optional<CompletableFuture<Boolean>> pendingSync) {

    boolean isComplete() {
        return knowsCluster && pendingSync.isEmpty();
    }

    /** Empty if the user's history is still being loaded or added to at the deadline. */
    Optional<Decision> decide(Deadline deadline) {
        Context.Coverage coverage = session.sync().hasRead() ? Context.Coverage.COMPLETE : Context.Coverage.PARTIAL;
        return session.historyCache().withHistory(deadline, history -> context.decide(job, history, coverage, purpose));
    }

    Decision decideWithoutHistory() {
        return context.decide(job, new UserHistory(context.cluster().accounting()), Context.Coverage.NONE, purpose);
    }

    Notifier notifier(String ticket, Deadline deadline) {
        return new Notifier(origin, ticket, session.historyCache().notices(), deadline);
    }
}
