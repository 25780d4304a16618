package sadvise.service;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import sadvise.advice.Advisor;
import sadvise.bridge.Call;
import sadvise.bridge.Reply;
import sadvise.cluster.Cluster;
import sadvise.config.Preferences;
import sadvise.config.Setting;
import sadvise.config.SiteConfig;
import sadvise.config.UserConfig;
import sadvise.estimate.Experience;
import sadvise.job.Submission;
import sadvise.job.User;
import sadvise.policy.Policy;
import sadvise.rule.Finding;
import sadvise.slurm.Associations;
import sadvise.store.Ledger;

/** Takes a submission from its first round to its verdict, within the caller's deadline. */
final class Desk {
    /** The longest wait for newer accounting, on a host that has read the user's before. */
    private static final Duration REFRESH_WAIT = Duration.ofMillis(250);

    /** What is kept back from waiting, to judge and answer in. More is needed while the JVM is cold. */
    private static final Duration LEAST_RESERVE = Duration.ofMillis(12);

    /** Kept back from that wait, so that a read that runs over still leaves time to advise from what is known. */
    private static final Duration AFTER_REFRESH = Duration.ofMillis(35);

    private static final Duration COLD_RESERVE = Duration.ofMillis(200);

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
        Deadline waits =
                due.less(call.patience().compareTo(REFRESH_WAIT.multipliedBy(2)) > 0 ? COLD_RESERVE : LEAST_RESERVE);
        SiteConfig site = sites.current();
        UserConfig config = intakes.config(call);
        // sadvise submit hands over to sbatch, where the plugin applies the limits.
        Policy policy = enforces && !call.program().equals(Intake.SUBMIT) ? site.policy() : Policy.NONE;
        if (call.arguments().isEmpty() || (policy.limits().isEmpty() && !Intake.mayAdvise(call, site, config))) {
            return Reply.Verdict.SILENT;
        }
        if (call.read().isEmpty()
                && call.sized().isEmpty()
                && Preferences.of(site, config).get(Setting.MODE) != Setting.Mode.OFF) {
            clients.prepare(uid, !enforces);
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
        Optional<List<Call.FileSize>> sizes = read.sizes(call.sized());
        if (sizes.isEmpty()) {
            return new Reply.Need(List.of(), read.inputPaths());
        }
        return waits.await(clients.account(uid))
                .map(account -> decide(account, read, sizes.get(), policy, waits, due))
                .orElse(Reply.Verdict.SILENT);
    }

    private Reply.Verdict decide(
            UnixUser account,
            Intakes.Read read,
            List<Call.FileSize> sized,
            Policy policy,
            Deadline waits,
            Deadline due) {
        Intake intake = read.intake();
        Cluster cluster = waits.await(clusters.get(intake.site())).orElse(Cluster.UNKNOWN);
        Client client = clients.of(account.name(), cluster);
        boolean unlimited = policy.limits().isEmpty();
        // The service reads them even with no limits, so that a limit that is added finds them ready.
        Optional<Associations> associations = !enforces && !cluster.dependsOnAssociations()
                ? Optional.of(Associations.NONE)
                : waits.await(client.associations());
        User user = associations.orElse(Associations.NONE).toUser(account.name(), account.groups());
        Instant now = around.clock().instant();
        Submission submission = read.submission(user, now, sized);
        Deadline soon = due.less(LEAST_RESERVE.dividedBy(2));
        List<String> siteProblems = enforces && !intake.site().isAdmin(user) ? List.of() : sites.problems();

        Precedent last = client.precedent();
        if (unlimited
                && last != null
                && last.standsFor(Precedent.Grounds.of(
                        intake, submission, cluster, client.dossier().revision()))) {
            String text = last.text() != null
                    ? last.text()
                    : new Messenger(intake, client.dossier(), around, soon, true).tell(last.judgement(), siteProblems);
            return conclude(client, last.judgement(), last.effects(), text, submission, intake);
        }

        Judge judge = new Judge(
                advisor,
                intake,
                submission,
                cluster,
                associations.isPresent() ? policy : policy.withoutAssociations(),
                () -> soon.await(around.store().read(Ledger.standing(user.name(), now.minus(policy.memory()), now)))
                        .orElse(null),
                true);
        return judgeAnew(client, judge, siteProblems, waits, due);
    }

    private Reply.Verdict judgeAnew(
            Client client, Judge judge, List<String> siteProblems, Deadline waits, Deadline due) {
        Intake intake = judge.intake();
        Deadline soon = due.less(LEAST_RESERVE.dividedBy(2));
        Optional<CompletableFuture<Boolean>> late = catchUp(client, judge, waits);
        long revision = client.dossier().revision();
        Optional<Judgement> informed = client.dossier()
                .consult(waits, (client.refresher().hasRead() ? judge : judge.withUnreadHistory())::judge);
        Judgement judgement = informed.orElseGet(() ->
                judge.withoutHistory().judge(new Experience(judge.cluster().accounting())));
        if (due.nanosLeft() == 0) {
            // The shim has given up, so the job is going in as it is: nothing was shown, changed or refused.
            new Messenger(intake, client.dossier(), around, due, false).tellLate(judgement, judgement);
            return Reply.Verdict.SILENT;
        }
        boolean shown = Messenger.mayShow(intake, judgement.preferences());
        // The verdict waits for the records, so that what a user is told is on record is on a disk.
        boolean onRecord = !intake.isTestOnly()
                && (judgement.rulings().isEmpty()
                        || journal.record(
                                AuditTrail.of(judgement, intake.settings().reason(), shown), soon));
        Messenger messenger = new Messenger(intake, client.dossier(), around, soon, onRecord);
        String text = messenger.tell(judgement, siteProblems);
        Effects effects = Effects.of(judgement);
        if (!judgement.stops() && (late.isPresent() || informed.isEmpty())) {
            lookAgain(
                    client, late.orElseGet(() -> CompletableFuture.completedFuture(true)), judge, judgement, messenger);
        }
        if (informed.isPresent()
                && intake.call().resolved() != null
                && judgement.rulings().isEmpty()) {
            client.setPrecedent(new Precedent(
                    Precedent.Grounds.of(intake, judge.submission(), judge.cluster(), revision),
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

    /** Reads newer accounting where it could change the advice. Gives the read if it is still to finish. */
    private Optional<CompletableFuture<Boolean>> catchUp(Client client, Judge judge, Deadline waits) {
        if (!judge.cluster().accounting().stored()) {
            return Optional.empty();
        }
        Refresher refresher = client.refresher();
        Optional<Refresher.Refresh> refresh = refresher.unread();
        Deadline deadline = waits;
        boolean waitsForIt = refresh.isPresent();
        if (refresh.isEmpty()) {
            Preferences preferences = judge.preferences();
            boolean watched =
                    Messenger.mayShow(judge.intake(), preferences) || judge.mode(preferences) == Setting.Mode.APPLY;
            boolean awaited = client.dossier()
                    .consult(waits, experience -> experience.awaitsEnd(judge.submission()))
                    .orElse(false);
            refresh = awaited || refresher.isStale(clients.siteIsRead())
                    ? refresher.request(watched && awaited)
                    : Optional.empty();
            waitsForIt = watched && awaited;
            deadline = waits.less(AFTER_REFRESH).within(REFRESH_WAIT);
        }
        boolean arrived = refresh.isPresent()
                && waitsForIt
                && refresh.get().started()
                && deadline.await(refresh.get().done()).isPresent();
        return arrived ? Optional.empty() : refresh.map(Refresher.Refresh::done);
    }

    /** Judges once more when accounting has arrived, and files what is new. */
    private void lookAgain(
            Client client, CompletableFuture<Boolean> arrival, Judge judge, Judgement then, Messenger messenger) {
        if (then.mode() == Setting.Mode.OFF || !client.claimSecondLook(then.family())) {
            return;
        }
        around.background().once(arrival.exceptionally(failure -> false), "late advice", () -> {
            client.releaseSecondLook(then.family());
            Set<String> told =
                    then.advice().findings().stream().map(Finding::rule).collect(Collectors.toSet());
            client.dossier()
                    .consult(Deadline.after(Duration.ofMinutes(1)), judge.withoutLimits()::judge)
                    .filter(now ->
                            !now.advice().findings().stream().map(Finding::rule).allMatch(told::contains))
                    .ifPresent(now -> messenger.tellLate(then, now));
        });
    }
}
