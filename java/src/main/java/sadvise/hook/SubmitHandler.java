package sadvise.hook;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import sadvise.bridge.HostReply;
import sadvise.bridge.HostRequest;
import sadvise.cluster.Cluster;
import sadvise.config.SiteConfig;
import sadvise.config.UserConfig;
import sadvise.context.ClusterCache;
import sadvise.context.SiteConfigWatcher;
import sadvise.engine.Decision;
import sadvise.engine.RuleRunner;
import sadvise.estimate.UserHistory;
import sadvise.job.Submission;
import sadvise.job.User;
import sadvise.notify.Notifier;
import sadvise.policy.Policy;
import sadvise.scheduler.slurm.Associations;
import sadvise.sync.AuditJournal;
import sadvise.sync.HostServices;
import sadvise.sync.UserHistoryCache;
import sadvise.system.Deadline;
import sadvise.system.UnixUser;

/** Takes a submission from its first round to its verdict, within the caller's deadline. */
public final class SubmitHandler {
    private final HostServices services;
    private final SiteConfigWatcher sites;
    private final ClusterCache clusters;
    private final UserSessions clients;
    private final AuditJournal journal;
    private final boolean enforces;
    private final RuleRunner advisor;
    private final Intakes intakes = new Intakes();
    private final String ticketPrefix = Long.toString(new Random().nextLong() >>> 1, 36) + "-";
    private final AtomicLong tickets = new AtomicLong();

    public SubmitHandler(
            HostServices services,
            SiteConfigWatcher sites,
            ClusterCache clusters,
            UserSessions clients,
            AuditJournal journal,
            boolean enforces) {
        this.journal = journal;
        this.services = services;
        this.sites = sites;
        this.clusters = clusters;
        this.clients = clients;
        this.enforces = enforces;
        this.advisor = new RuleRunner(services.log());
    }

    public HostReply answer(long uid, HostRequest.Submit call) {
        Deadline due = Deadline.after(call.timeout());
        SiteConfig site = sites.current();
        UserConfig config = intakes.config(call);
        // sadvise submit hands over to sbatch, where the plugin applies the limits.
        Policy policy = enforces && !call.program().equals(ShimSubmission.SUBMIT) ? site.policy() : Policy.NONE;
        if (call.arguments().isEmpty()
                || (policy.limits().isEmpty() && !ShimSubmission.mayAdvise(call, site, config))) {
            return HostReply.Verdict.SILENT;
        }
        List<String> unread = ShimSubmission.unread(call, config);
        if (!unread.isEmpty()) {
            return new HostReply.Need(unread, List.of());
        }
        Intakes.Read read = intakes.of(uid, call, site, config);
        ShimSubmission intake = read.intake();
        if (!intake.isKnown()
                || (policy.limits().isEmpty()
                        && !intake.mightBeAdvised()
                        && intake.problems().isEmpty())) {
            return HostReply.Verdict.SILENT;
        }
        clients.prepare(uid, !enforces);
        Optional<List<HostRequest.FileSize>> sizes = read.sizes(call.sized());
        if (sizes.isEmpty()) {
            return new HostReply.Need(List.of(), read.inputPaths());
        }
        DeadlineBudget time = DeadlineBudget.of(due, !policy.limits().isEmpty());
        return time.context()
                .await(clients.account(uid))
                .map(account -> decide(account, read, sizes.get(), policy, time))
                .orElse(HostReply.Verdict.SILENT);
    }

    private HostReply.Verdict decide(
            UnixUser account, Intakes.Read read, List<HostRequest.FileSize> sized, Policy policy, DeadlineBudget time) {
        ShimSubmission intake = read.intake();
        Cluster cluster = time.context().await(clusters.get(intake.site())).orElse(Cluster.UNKNOWN);
        UserSession client = clients.of(account.name(), cluster);
        // The service reads them even with no limits, so that a limit that is added finds them ready.
        Optional<Associations> associations = !enforces && !cluster.dependsOnAssociations()
                ? Optional.of(Associations.NONE)
                : time.context().await(client.associations());
        User user = associations.orElse(Associations.NONE).toUser(account.name(), account.groups());
        Instant now = services.clock().instant();
        Submission submission = read.submission(user, now, sized);
        List<String> siteProblems = enforces && !intake.site().isAdmin(user) ? List.of() : sites.problems();

        Precedent.Grounds grounds = Precedent.Grounds.of(intake, submission, cluster);
        Precedent last = client.precedent();
        if (policy.limits().isEmpty()
                && last != null
                && last.standsFor(grounds, client.historyCache().revision())) {
            String text = last.text() != null
                    ? last.text()
                    : new Notifier(intake, client.historyCache().notices(), time.records(), true)
                            .tell(last.decision(), siteProblems);
            return conclude(client, last.decision(), last.effects(), text, submission, intake);
        }
        Judge judge = new Judge(
                advisor,
                intake,
                submission,
                cluster,
                associations.isPresent() ? policy : policy.withoutAssociations(),
                () -> journal.limitRecord(user.name(), policy, now, time.records()),
                Judge.History.READ);
        return judgeAnew(client, judge, grounds, siteProblems, time);
    }

    private HostReply.Verdict judgeAnew(
            UserSession client,
            Judge judge,
            Precedent.Grounds grounds,
            List<String> siteProblems,
            DeadlineBudget time) {
        ShimSubmission intake = judge.intake();
        UserHistoryCache historyCache = client.historyCache();
        LateAdvice catchUp = new LateAdvice(client, judge);
        Optional<CompletableFuture<Boolean>> late = catchUp.before(time, clients.siteSyncIsActive());
        long revision = historyCache.revision();
        Optional<Decision> informed = historyCache.withHistory(
                time.context(), (client.sync().hasRead() ? judge : judge.withUnreadHistory())::judge);
        Decision decision = informed.orElseGet(() ->
                judge.withoutHistory().judge(new UserHistory(judge.cluster().accounting())));
        if (time.due().nanosLeft() == 0) {
            // The shim has given up, so the job is going in as it is: nothing was shown, changed or refused.
            new Notifier(intake, historyCache.notices(), time.due(), false).tellLate(decision, decision);
            return HostReply.Verdict.SILENT;
        }
        // The verdict waits for the records, so that what a user is told is on record is on a disk.
        boolean onRecord = !intake.isTestOnly()
                && (decision.rulings().isEmpty()
                        || journal.record(
                                AuditEvents.of(
                                        decision,
                                        intake.settings().reason(),
                                        Notifier.mayShow(intake, decision.preferences())),
                                time.records()));
        Notifier notifier = new Notifier(intake, historyCache.notices(), time.records(), onRecord);
        String text = notifier.tell(decision, siteProblems);
        JobChanges effects = JobChanges.of(decision);
        if (!decision.stops() && (late.isPresent() || informed.isEmpty())) {
            catchUp.after(
                    late.orElseGet(() -> CompletableFuture.completedFuture(true)),
                    decision,
                    notifier,
                    services.background());
        }
        if (informed.isPresent()
                && intake.call().resolved() != null
                && decision.rulings().isEmpty()) {
            client.setPrecedent(new Precedent(
                    grounds,
                    revision,
                    Deadline.after(Precedent.LIFE),
                    decision,
                    effects,
                    notifier.wouldRepeat(decision, siteProblems) ? text : null));
        }
        return conclude(client, decision, effects, text, judge.submission(), intake);
    }

    private HostReply.Verdict conclude(
            UserSession client,
            Decision decision,
            JobChanges effects,
            String text,
            Submission submission,
            ShimSubmission intake) {
        services.counters().advised.add(decision.advice().findings().isEmpty() ? 0 : 1);
        String ticket = effects.action() == HostReply.Action.REFUSE || intake.isTestOnly()
                ? ""
                : ticketPrefix + tickets.incrementAndGet();
        if (!ticket.isEmpty()) {
            client.open(new UserSession.Ticket(effects.record(ticket, submission, intake), effects.offered()));
        }
        return new HostReply.Verdict(effects.action(), text, effects.options(), ticket);
    }
}
