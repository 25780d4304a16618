package sadvise.hook;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import sadvise.cluster.Cluster;
import sadvise.config.SiteConfig;
import sadvise.context.ClusterCache;
import sadvise.context.ContextLoader;
import sadvise.context.SiteConfigWatcher;
import sadvise.engine.Context;
import sadvise.engine.Decision;
import sadvise.engine.Job;
import sadvise.engine.Purpose;
import sadvise.estimate.UserHistory;
import sadvise.guard.SiteCeilings;
import sadvise.history.RecordedCut;
import sadvise.job.Change;
import sadvise.job.CommandSignature;
import sadvise.job.InputException;
import sadvise.job.Request;
import sadvise.job.Submission;
import sadvise.job.TimeLimit;
import sadvise.job.User;
import sadvise.policy.LimitCondition;
import sadvise.policy.Ruling;
import sadvise.policy.UserLimitRecord;
import sadvise.rule.FindingTopic;
import sadvise.scheduler.slurm.control.Ceiling;
import sadvise.scheduler.slurm.control.QueuedJob;
import sadvise.settings.JobSettings;
import sadvise.store.AuditTables;
import sadvise.sync.HostServices;
import sadvise.system.Deadline;
import sadvise.system.NameService;

/** Asks the engine what the site's limits would do to a queued job, if it were submitted again with more. */
public record QueuedJobLimits(
        HostServices services, SiteConfigWatcher sites, ClusterCache clusters, UserSessions sessions)
        implements SiteCeilings {
    private static final Duration WAIT = Duration.ofSeconds(5);

    @Override
    public Ceiling of(QueuedJob job, RecordedCut.Kind kind, long wanted) throws InputException {
        SiteConfig site = sites.current();
        if (site.policy().limits().isEmpty()) {
            return Ceiling.NONE;
        }
        Deadline deadline = Deadline.after(WAIT);
        Cluster cluster = deadline.await(clusters.get(site)).orElse(Cluster.UNKNOWN);
        Instant now = services.clock().instant();
        UserLimitRecord standing = deadline.share(0.3)
                .await(services.store()
                        .read(AuditTables.limitRecord(
                                job.user(), now.minus(site.policy().longestEscalationWindow()), now)))
                .orElse(UserLimitRecord.EMPTY);
        ContextLoader loader = ContextLoader.withLimits(site, cluster, site.policy(), () -> standing, services.log());
        Job asked = resubmitted(job, kind.change(wanted), now);
        Decision decision = sessions.of(job.user(), cluster)
                .historyCache()
                .withHistory(
                        deadline,
                        history -> loader.decide(asked, history, Context.Coverage.COMPLETE, Purpose.LIMITS_ONLY))
                .orElseGet(() -> loader.decide(
                        asked, new UserHistory(cluster.accounting()), Context.Coverage.NONE, Purpose.LIMITS_ONLY));

        FindingTopic topic = kind == RecordedCut.Kind.TIME ? FindingTopic.TIME : FindingTopic.MEMORY;
        Ceiling most = Ceiling.NONE;
        for (Ruling ruling : decision.rulings()) {
            boolean binds = ruling.result().stops() || ruling.result() == Ruling.Result.CAPPED || ruling.isUnenforced();
            for (LimitCondition.Violation violation : ruling.violations()) {
                if (binds && violation.topic() == topic) {
                    most = most.min(new Ceiling(
                            amountOf(violation.fixes()),
                            "the site's limit \"" + ruling.limit().name() + "\""));
                }
            }
        }
        return most;
    }

    private static Job resubmitted(QueuedJob job, Change change, Instant now) throws InputException {
        User user = new User(job.user(), NameService.user(job.user()).groups(), Set.of(), "", "");
        Request request = Request.builder()
                .name(job.name())
                .partitions(job.partitions())
                .account(job.account())
                .qos(job.qos())
                .nodes(job.nodes())
                .ntasks(job.cpus())
                .time(job.limit() == null ? TimeLimit.unlimited() : TimeLimit.covering(job.limit()))
                .build()
                .with(change);
        CommandSignature signature = new CommandSignature(job.script(), "", "");
        return Job.recorded(new Submission(user, now, request, signature, "", null, "", null), JobSettings.NONE);
    }

    /** The amount that would satisfy a limit, or 0 if none would. */
    private static long amountOf(List<Change> fixes) {
        return fixes.stream()
                .mapToLong(fix -> fix instanceof Change.OfTime time
                        ? time.limit().toMinutes()
                        : fix instanceof Change.OfMemory memory
                                ? memory.memory().amount().mib()
                                : 0)
                .max()
                .orElse(0);
    }
}
