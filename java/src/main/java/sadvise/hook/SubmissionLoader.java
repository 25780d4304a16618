package sadvise.hook;

import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import sadvise.cluster.Cluster;
import sadvise.context.ClusterCache;
import sadvise.context.ContextLoader;
import sadvise.context.SiteConfigWatcher;
import sadvise.engine.Engine;
import sadvise.engine.Job;
import sadvise.estimate.waits.WaitFigures;
import sadvise.job.Submission;
import sadvise.job.User;
import sadvise.notify.SubmitOrigin;
import sadvise.policy.Policy;
import sadvise.policy.UserLimitRecord;
import sadvise.query.RunningGuard;
import sadvise.scheduler.slurm.Associations;
import sadvise.settings.Preferences;
import sadvise.settings.Setting;
import sadvise.sync.AuditJournal;
import sadvise.sync.HostServices;
import sadvise.sync.SiteWaits;
import sadvise.sync.UserSync;
import sadvise.system.UnixUser;

/** Fetches the user, the cluster and the history for a submission from the host's caches, as far as time allows. */
public record SubmissionLoader(
        HostServices services,
        SiteConfigWatcher sites,
        ClusterCache clusters,
        UserSessions sessions,
        AuditJournal journal,
        RunningGuard guard,
        SiteWaits waits,
        boolean enforces) {

    /** Starts on what is slow to fetch, while the shim sizes the job's inputs. */
    void prepare(long uid) {
        sessions.prepare(uid, !enforces);
    }

    /** Empty when even the caller's name could not be looked up in time. */
    Optional<LoadedSubmission> load(ShimSubmission received, Policy policy, DeadlineBudget budget) {
        return budget.context()
                .await(sessions.account(received.uid()))
                .map(account -> load(account, received, policy, budget, true));
    }

    /** The same without newer accounting or the user's overrides, to see at once whether a limit is exceeded. */
    Optional<LoadedSubmission> loadForBounds(ShimSubmission received, Policy policy, DeadlineBudget budget) {
        return budget.context()
                .await(sessions.account(received.uid()))
                .map(account -> load(account, received, policy, budget, false));
    }

    private LoadedSubmission load(
            UnixUser account, ShimSubmission received, Policy policy, DeadlineBudget budget, boolean inFull) {
        Optional<Cluster> described = budget.context().await(clusters.get(received.site()));
        Cluster cluster = described.orElse(Cluster.UNKNOWN);
        UserSession session = sessions.of(account.name(), cluster);
        // The service reads them even with no limits, so that a limit that is added finds them ready.
        Optional<Associations> associations = enforces || cluster.dependsOnAssociations()
                ? session.associationsFor(received.request(), budget.context())
                : Optional.of(Associations.NONE);
        User user = associations.orElse(Associations.NONE).toUser(account.name(), account.groups());
        ContextLoader context = new ContextLoader(
                received.site(),
                received.config(),
                received.profiles().read(),
                cluster,
                associations.isPresent() ? policy : policy.withoutAssociations(),
                () -> !inFull
                        ? UserLimitRecord.EMPTY
                        : journal.limitRecord(user.name(), policy, received.at(), budget.records()),
                guard.promisedTo(user.name()),
                associations.isPresent() ? waits.current() : WaitFigures.NONE,
                services.log());
        Job job = received.job(user);
        SubmitOrigin origin =
                received.origin(enforces && !received.site().isAdmin(user) ? List.of() : sites.problems());
        Preferences preferences = context.settings().forJob(job.submission(), cluster, job.settings());
        boolean urgent = origin.mayShow(preferences)
                || Engine.mode(job, context.settings(), preferences, received.purpose()) == Setting.Mode.APPLY;
        boolean canPlan = preferences.get(Setting.PLANNED_TIME)
                && budget.context().await(clusters.hasSoftTimeLimit()).orElse(false);
        return new LoadedSubmission(
                job,
                received.purpose().withCanPlan(canPlan),
                origin,
                session,
                context,
                described.isPresent(),
                inFull && cluster.accounting().stored()
                        ? sync(session, job.submission(), urgent, budget)
                        : Optional.empty());
    }

    /**
     * Reads newer accounting where it could change the advice, and gives the read if it is still to finish.
     *
     * @param urgent whether the advice is shown or applied, and so is worth a short wait
     */
    private Optional<CompletableFuture<Boolean>> sync(
            UserSession session, Submission submission, boolean urgent, DeadlineBudget budget) {
        UserSync sync = session.sync();
        Optional<UserSync.Refresh> first = sync.pendingFirstRead();
        if (first.isPresent()) {
            return first.get().unlessDoneBy(budget.context());
        }
        boolean awaited = session.historyCache()
                .withHistory(budget.context(), history -> history.hasSimilarInFlight(submission))
                .orElse(false);
        if (!awaited && !sync.isStale(sessions.siteSyncIsActive())) {
            return Optional.empty();
        }
        boolean waits = urgent && awaited;
        return sync.request(waits)
                .flatMap(refresh -> waits ? refresh.unlessDoneBy(budget.refresh()) : Optional.of(refresh.done()));
    }
}
