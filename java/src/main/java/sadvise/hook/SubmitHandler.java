package sadvise.hook;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import sadvise.bridge.HostReply;
import sadvise.bridge.HostRequest;
import sadvise.config.SiteConfig;
import sadvise.config.UserConfig;
import sadvise.engine.Decision;
import sadvise.job.Submission;
import sadvise.notify.MessagePart;
import sadvise.notify.MessageRenderer;
import sadvise.notify.Notifier;
import sadvise.policy.Policy;
import sadvise.sync.AuditJournal;
import sadvise.sync.HostServices;
import sadvise.system.Deadline;
import sadvise.system.LruMap;
import sadvise.watch.UnshownWarnings;

/** Takes a submission from the shim's first call to its verdict, within the caller's deadline. */
public final class SubmitHandler {
    /** A call that comes later than this after the first round is of another submission. */
    private static final Duration BETWEEN_ROUNDS = Duration.ofSeconds(1);

    /** Each holds its script. The host reports a verdict that it could not deliver at once. */
    private static final int RECENT_VERDICTS = 32;

    private static final Duration LOOK_UP_WAIT = Duration.ofSeconds(20);

    /** Nobody can report on another user's verdict. */
    private record VerdictKey(long uid, String id) {}

    private final HostServices services;
    private final SubmissionLoader loader;
    private final MessageRenderer renderer;
    private final UnshownWarnings warnings;
    private final CutRecorder cuts;
    private final LateAdvice late;
    private final UserConfigCache configs = new UserConfigCache();
    private final String ticketPrefix = Long.toString(new Random().nextLong() >>> 1, 36) + "-";
    private final AtomicLong tickets = new AtomicLong();
    /** What to take back if the shim turns out to have given up. */
    private final Map<VerdictKey, Runnable> ifUndelivered = Collections.synchronizedMap(new LruMap<>(RECENT_VERDICTS));
    /** One thread usually serves all rounds of a submission, so the script need not be parsed again in the second. */
    @SuppressWarnings("ThreadLocalUsage") // A host has one handler.
    private final ThreadLocal<@Nullable ShimSubmission> awaitingSizes = new ThreadLocal<>();

    public SubmitHandler(SubmissionLoader loader, UnshownWarnings warnings, MessageRenderer renderer) {
        this.warnings = warnings;
        this.loader = loader;
        this.services = loader.services();
        this.renderer = renderer;
        this.cuts = new CutRecorder(services.store(), loader.enforces());
        this.late = new LateAdvice(loader, cuts, services.background());
    }

    public HostReply answer(long uid, HostRequest.Submit call) {
        return answer(uid, call, () -> true);
    }

    /** @param isStillWanted asked once, before a verdict is put on record */
    HostReply answer(long uid, HostRequest.Submit call, BooleanSupplier isStillWanted) {
        Deadline due = Deadline.after(call.timeout());
        ShimSubmission earlier = awaitingSizes.get();
        awaitingSizes.remove();
        Instant now = services.clock().instant();
        Optional<ShimSubmission> continued = Optional.ofNullable(earlier)
                .filter(first -> first.at().plus(BETWEEN_ROUNDS).isAfter(now))
                .flatMap(first -> first.continuedBy(uid, call));
        SiteConfig site = loader.sites().current();
        UserConfig config = configs.config(call.userConfig());
        // sadvise submit hands over to sbatch, where the plugin applies the limits.
        Policy policy =
                loader.enforces() && !call.program().equals(ShimSubmission.SUBMIT) ? site.policy() : Policy.NONE;
        boolean limited = !policy.limits().isEmpty();
        if (call.arguments().isEmpty() || !(limited || ShimSubmission.mayAdvise(call, site, config))) {
            return HostReply.Verdict.SILENT;
        }
        // The job has gone in, or is about to, and the shim will read and size nothing more.
        boolean abandoned = call.timeout().isZero();
        List<String> unread = continued.isPresent() ? List.of() : ShimSubmission.unread(call, config);
        if (!unread.isEmpty() && !abandoned) {
            return new HostReply.Need(unread, List.of());
        }
        ShimSubmission received = continued.orElseGet(() -> ShimSubmission.of(uid, now, call, site, config, configs));
        if (!received.isKnown() || !(limited || received.mayGetMessage())) {
            return HostReply.Verdict.SILENT;
        }
        loader.prepare(uid);
        String ticket = ticketPrefix + tickets.incrementAndGet();
        if (abandoned) {
            late.schedule(received, ticket, null);
            return HostReply.Verdict.SILENT;
        }
        List<String> unsized = call.sized().isEmpty() ? received.parsed().inputPaths() : List.of();
        if (!unsized.isEmpty()) {
            awaitingSizes.set(received);
            return new HostReply.Need(List.of(), unsized);
        }
        return decide(received, ticket, policy, DeadlineBudget.of(due, limited), isStillWanted);
    }

    void recordOutcome(long uid, HostRequest.Outcome outcome) {
        Runnable retraction = ifUndelivered.remove(new VerdictKey(uid, outcome.ticket()));
        if (retraction != null && outcome.choice() == HostRequest.Choice.UNDELIVERED) {
            retraction.run();
        }
        Deadline.after(LOOK_UP_WAIT)
                .await(loader.sessions().account(uid))
                .ifPresent(account -> loader.sessions()
                        .of(account.name())
                        .recordOutcome(outcome, services.clock().instant()));
    }

    /** For a verdict that was put on record and came too late. */
    void discard(long uid, HostReply.Verdict verdict) {
        recordOutcome(uid, new HostRequest.Outcome(verdict.ticket(), HostRequest.Choice.UNDELIVERED, ""));
    }

    private HostReply.Verdict decide(
            ShimSubmission received,
            String ticket,
            Policy policy,
            DeadlineBudget budget,
            BooleanSupplier isStillWanted) {
        LoadedSubmission loaded = loader.load(received, policy, budget).orElse(null);
        if (loaded == null) {
            late.schedule(received, ticket, null);
            return HostReply.Verdict.SILENT;
        }
        Optional<Decision> withHistory = loaded.decide(budget.context());
        Decision decision = withHistory.orElseGet(loaded::decideWithoutHistory);
        if (budget.due().nanosLeft() == 0 || !isStillWanted.getAsBoolean()) {
            // The shim has given up, or gets another verdict: nothing of this one is shown, changed or refused.
            late.schedule(received, ticket, null);
            return HostReply.Verdict.SILENT;
        }
        boolean shows = loaded.origin().mayShow(decision.preferences());
        AuditJournal.Entry audit = AuditEvents.of(decision, received.settings().reason(), shows);
        // Audit entries are stored before the reply says that they are.
        boolean onRecord = !received.isTestOnly() && loader.journal().record(audit, budget.records());
        cuts.record(received, loaded.job(), decision, budget.records());
        UnshownWarnings.Pending pending = !received.isTestOnly() && shows
                ? warnings.of(loaded.session().historyCache().user())
                : UnshownWarnings.Pending.NONE;
        warnings.markShown(pending);
        Notifier notifier = loaded.notifier(ticket, budget.records());
        List<MessagePart> message = new ArrayList<>(pending.message());
        message.addAll(notifier.tell(decision, onRecord));
        if (!decision.stops() && (withHistory.isEmpty() || !loaded.isComplete())) {
            late.schedule(received, ticket, decision, loaded.pendingSync());
        }
        boolean isReal = decision.mayRunHere() && !received.isTestOnly();
        Submission submission = loaded.job().submission();
        if (isReal && !decision.stops()) {
            if (withHistory.isEmpty()) {
                AuditEvents.unchecked(submission, policy).ifPresent(services.store()::write);
            }
            loaded.session().open(new UserSession.Ticket(received.record(ticket, decision), decision.offeredSize()));
        }
        HostReply.Verdict verdict = new HostReply.Verdict(
                decision.stops()
                        ? HostReply.Action.REFUSE
                        : decision.asks() ? HostReply.Action.ASK : HostReply.Action.PROCEED,
                renderer.render(message, received.style()),
                decision.options(),
                isReal ? ticket : "",
                received.reasonIn(decision, loaded.job()));
        services.counters().recordAdvice(null, decision);
        services.counters().recordEffect(verdict, 1);
        if (isReal) {
            ifUndelivered.put(new VerdictKey(received.uid(), ticket), () -> {
                services.counters().recordEffect(verdict, -1);
                loader.journal().retract(AuditEvents.needingDelivery(audit));
                AuditEvents.unchecked(submission, policy).ifPresent(services.store()::write);
                warnings.markUnshown(pending);
                notifier.tellUndelivered(decision);
            });
        }
        return verdict;
    }
}
