package sadvise.service;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import sadvise.advice.Advisor;
import sadvise.bridge.Call;
import sadvise.bridge.Reply;
import sadvise.cluster.Cluster;
import sadvise.config.SiteConfig;
import sadvise.config.UserConfig;
import sadvise.estimate.Experience;
import sadvise.job.Submission;
import sadvise.job.User;
import sadvise.policy.Policy;
import sadvise.slurm.Associations;

/** Takes a submission from its first round to its verdict, within the caller's deadline. */
final class Desk {
    private final Surroundings around;
    private final SiteWatch sites;
    private final ClusterSource clusters;
    private final Clients clients;
    private final Journal journal;
    private final boolean enforces;
    private final Advisor advisor;
    private final Intakes intakes = new Intakes();
    private final String ticketPrefix = Long.toString(new Random().nextLong() >>> 1, 36) + "-";
    private final AtomicLong tickets = new AtomicLong();

    Desk(
            Surroundings around,
            SiteWatch sites,
            ClusterSource clusters,
            Clients clients,
            Journal journal,
            boolean enforces) {
        this.journal = journal;
        this.around = around;
        this.sites = sites;
        this.clusters = clusters;
        this.clients = clients;
        this.enforces = enforces;
        this.advisor = new Advisor(around.log());
    }

    Reply answer(long uid, Call.Submit call) {
        Deadline due = Deadline.after(call.patience());
        SiteConfig site = sites.current();
        UserConfig config = intakes.config(call);
        // sadvise submit hands over to sbatch, where the plugin applies the limits.
        Policy policy = enforces && !call.program().equals(Intake.SUBMIT) ? site.policy() : Policy.NONE;
        if (call.arguments().isEmpty() || (policy.limits().isEmpty() && !Intake.mayAdvise(call, site, config))) {
            return Reply.Verdict.SILENT;
        }
        List<String> unread = Intake.unread(call, config);
        if (!unread.isEmpty()) {
            return new Reply.Need(unread, List.of());
        }
        Intakes.Read read = intakes.of(uid, call, site, config);
        Intake intake = read.intake();
        if (!intake.isKnown()
                || (policy.limits().isEmpty()
                        && !intake.mightBeAdvised()
                        && intake.problems().isEmpty())) {
            return Reply.Verdict.SILENT;
        }
        clients.prepare(uid, !enforces);
        Optional<List<Call.FileSize>> sizes = read.sizes(call.sized());
        if (sizes.isEmpty()) {
            return new Reply.Need(List.of(), read.inputPaths());
        }
        Timetable time = Timetable.of(due, !policy.limits().isEmpty());
        return time.knowledge()
                .await(clients.account(uid))
                .map(account -> decide(account, read, sizes.get(), policy, time))
                .orElse(Reply.Verdict.SILENT);
    }

    private Reply.Verdict decide(
            UnixUser account, Intakes.Read read, List<Call.FileSize> sized, Policy policy, Timetable time) {
        Intake intake = read.intake();
        Cluster cluster = time.knowledge().await(clusters.get(intake.site())).orElse(Cluster.UNKNOWN);
        Client client = clients.of(account.name(), cluster);
        // The service reads them even with no limits, so that a limit that is added finds them ready.
        Optional<Associations> associations = !enforces && !cluster.dependsOnAssociations()
                ? Optional.of(Associations.NONE)
                : time.knowledge().await(client.associations());
        User user = associations.orElse(Associations.NONE).toUser(account.name(), account.groups());
        Instant now = around.clock().instant();
        Submission submission = read.submission(user, now, sized);
        List<String> siteProblems = enforces && !intake.site().isAdmin(user) ? List.of() : sites.problems();

        Precedent.Grounds grounds = Precedent.Grounds.of(intake, submission, cluster);
        Precedent last = client.precedent();
        if (policy.limits().isEmpty()
                && last != null
                && last.standsFor(grounds, client.dossier().revision())) {
            String text = last.text() != null
                    ? last.text()
                    : new Messenger(intake, client.dossier().told(), time.records(), true)
                            .tell(last.judgement(), siteProblems);
            return conclude(client, last.judgement(), last.effects(), text, submission, intake);
        }
        Judge judge = new Judge(
                advisor,
                intake,
                submission,
                cluster,
                associations.isPresent() ? policy : policy.withoutAssociations(),
                () -> journal.standing(user.name(), policy, now, time.records()),
                Judge.History.READ);
        return judgeAnew(client, judge, grounds, siteProblems, time);
    }

    private Reply.Verdict judgeAnew(
            Client client, Judge judge, Precedent.Grounds grounds, List<String> siteProblems, Timetable time) {
        Intake intake = judge.intake();
        Dossier dossier = client.dossier();
        CatchUp catchUp = new CatchUp(client, judge);
        Optional<CompletableFuture<Boolean>> late = catchUp.before(time, clients.siteIsRead());
        long revision = dossier.revision();
        Optional<Judgement> informed = dossier.consult(
                time.knowledge(), (client.refresher().hasRead() ? judge : judge.withUnreadHistory())::judge);
        Judgement judgement = informed.orElseGet(() ->
                judge.withoutHistory().judge(new Experience(judge.cluster().accounting())));
        if (time.due().nanosLeft() == 0) {
            // The shim has given up, so the job is going in as it is: nothing was shown, changed or refused.
            new Messenger(intake, dossier.told(), time.due(), false).tellLate(judgement, judgement);
            return Reply.Verdict.SILENT;
        }
        // The verdict waits for the records, so that what a user is told is on record is on a disk.
        boolean onRecord = !intake.isTestOnly()
                && (judgement.rulings().isEmpty()
                        || journal.record(
                                AuditTrail.of(
                                        judgement,
                                        intake.settings().reason(),
                                        Messenger.mayShow(intake, judgement.preferences())),
                                time.records()));
        Messenger messenger = new Messenger(intake, dossier.told(), time.records(), onRecord);
        String text = messenger.tell(judgement, siteProblems);
        Effects effects = Effects.of(judgement);
        if (!judgement.stops() && (late.isPresent() || informed.isEmpty())) {
            catchUp.after(
                    late.orElseGet(() -> CompletableFuture.completedFuture(true)),
                    judgement,
                    messenger,
                    around.background());
        }
        if (informed.isPresent()
                && intake.call().resolved() != null
                && judgement.rulings().isEmpty()) {
            client.setPrecedent(new Precedent(
                    grounds,
                    revision,
                    Deadline.after(Precedent.LIFE),
                    judgement,
                    effects,
                    messenger.wouldRepeat(judgement, siteProblems) ? text : null));
        }
        return conclude(client, judgement, effects, text, judge.submission(), intake);
    }

    private Reply.Verdict conclude(
            Client client, Judgement judgement, Effects effects, String text, Submission submission, Intake intake) {
        around.meter().advised.add(judgement.advice().findings().isEmpty() ? 0 : 1);
        String ticket = effects.action() == Reply.Action.REFUSE || intake.isTestOnly()
                ? ""
                : ticketPrefix + tickets.incrementAndGet();
        if (!ticket.isEmpty()) {
            client.open(new Client.Ticket(effects.receipt(ticket, submission, intake), effects.offered()));
        }
        return new Reply.Verdict(effects.action(), text, effects.options(), ticket);
    }
}
