package sadvise.guard;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import sadvise.config.GuardConfig;
import sadvise.history.CutRestoration;
import sadvise.history.RecordedCut;
import sadvise.job.Digest;
import sadvise.job.Plural;
import sadvise.notify.MessageJson;
import sadvise.notify.MessagePart;
import sadvise.policy.AuditEvent;
import sadvise.scheduler.slurm.control.QueuedJob;
import sadvise.scheduler.slurm.text.SlurmValues;
import sadvise.store.AuditTables;
import sadvise.store.GuardTables;
import sadvise.store.InboxTable;
import sadvise.store.Store;
import sadvise.system.Deadline;

/**
 * The guard's actions, each with its audit entry and its message to the user. A copy is kept in memory, so that the
 * guard goes on while the store is down.
 */
final class GuardLog {
    static final Duration STORE_WAIT = Duration.ofSeconds(3);

    /** Longer than a job waits and runs. */
    private static final Duration LOADED = Duration.ofDays(60);

    private record Key(String user, String job, boolean time) {}

    private final Store store;
    private final Clock clock;
    private final Supplier<GuardConfig> config;
    private final Map<Key, CutRestoration> actions = new HashMap<>();
    private volatile Map<String, List<Instant>> timeRescues = Map.of();

    GuardLog(Store store, Clock clock, Supplier<GuardConfig> config) {
        this.store = store;
        this.clock = clock;
        this.config = config;
    }

    /** Reads what all services have done, and says whether the store answered. */
    boolean load() {
        Instant since = clock.instant().minus(LOADED);
        Optional<List<CutRestoration>> stored =
                Deadline.after(STORE_WAIT).await(store.read(GuardTables.actionsSince(since)));
        synchronized (this) {
            actions.values().removeIf(action -> action.at().isBefore(since));
            stored.ifPresent(all -> all.forEach(this::remember));
            countRescues();
        }
        return stored.isPresent();
    }

    synchronized Optional<CutRestoration> of(QueuedJob job, boolean time) {
        return Optional.ofNullable(actions.get(new Key(job.user(), idOf(job), time)));
    }

    /** The actions that may have raised a job, which for an array's task include one from when it was pending. */
    synchronized List<CutRestoration> raisesOf(QueuedJob job) {
        CutRestoration time =
                of(job, true).orElse(actions.get(new Key(job.user(), job.id().replaceFirst("_.*", "_*"), true)));
        return Stream.concat(Stream.ofNullable(time), of(job, false).stream())
                .filter(action -> action.restored() > action.cut())
                .toList();
    }

    /** Whether, at a time, so many of a user's jobs had lately outrun their cuts that new ones were not guarded. */
    boolean hasUsedUpRescues(String user, Instant at) {
        Instant since = at.minus(config.get().rescuesWithin());
        return timeRescues.getOrDefault(user, List.of()).stream()
                        .filter(rescue -> rescue.isAfter(since) && !rescue.isAfter(at))
                        .count()
                >= config.get().maxRescues();
    }

    /** Waits a little for the store, since this is what a restarted service goes by. */
    CutRestoration started(QueuedJob job, RecordedCut.Kind kind, long cut, long restored) {
        CutRestoration action = new CutRestoration(
                job.user(),
                idOf(job),
                kind,
                CutRestoration.State.STARTED,
                cut,
                restored,
                job.placement(),
                clock.instant());
        remember(action);
        CompletableFuture<Boolean> written = store.writeNow(GuardTables.advance(action, List.of()));
        Deadline.after(store.isStuck() ? Duration.ZERO : Duration.ofSeconds(1)).await(written);
        return action;
    }

    /** @param heldTo the limit that kept the job from all of its earlier request, or empty */
    void done(QueuedJob job, CutRestoration started, String heldTo) {
        String restored = option(started, started.restored());
        String cut = option(started, started.cut());
        String most = heldTo.isEmpty() ? "" : ", the most that " + heldTo + " allows";
        record(
                job,
                started.in(CutRestoration.State.DONE, clock.instant()),
                started.isForTime() ? AuditEvent.Kind.RESTORED : AuditEvent.Kind.REQUEUED,
                cut + " raised to " + restored + most,
                started.isForTime()
                        ? new MessagePart.Note(
                                title(job) + " had " + cut + " on sadvise's advice, and the guard has given it "
                                        + restored + most,
                                "")
                        : urgent(
                                title(job) + " was killed for memory at " + cut
                                        + ", which sadvise had advised; the guard has requeued it with " + restored
                                        + most,
                                "It starts again from the beginning, and the jobs that depend on it wait."));
    }

    void blocked(QueuedJob job, RecordedCut.Kind kind, long cut, String limit) {
        CutRestoration action = new CutRestoration(
                job.user(), idOf(job), kind, CutRestoration.State.BLOCKED, cut, cut, job.placement(), clock.instant());
        String why = limit + " allows no more than " + option(action, cut);
        record(
                job,
                action,
                AuditEvent.Kind.UNGUARDED,
                why,
                urgent("the guard cannot give " + title(job) + " its earlier request back: " + why, ""));
    }

    void lowered(QueuedJob job, CutRestoration raise, long amount, String limit) {
        String what = "lowered to " + option(raise, amount) + ", the most that " + limit + " allows";
        MessagePart message = urgent(title(job) + " was moved after the guard had raised it, and is " + what, "");
        report(job, raise, AuditEvent.Kind.LOWERED, what, message).forEach(store::writeSoon);
    }

    void rescued(QueuedJob job, CutRestoration done) {
        Instant now = clock.instant();
        boolean hadRescuesLeft = !hasUsedUpRescues(job.user(), now);
        String what = done.isForTime()
                ? "ran past " + option(done, done.cut())
                : "completed with " + option(done, done.restored());
        record(
                job,
                done.in(CutRestoration.State.RESCUED, now),
                AuditEvent.Kind.RESCUED,
                what,
                urgent(
                        "the guard saved " + title(job) + ", which " + what,
                        "That cut was too deep. If your script has it, go back to " + option(done, done.restored())
                                + "."));
        countRescues();
        if (hadRescuesLeft && hasUsedUpRescues(job.user(), now)) {
            GuardConfig limits = config.get();
            store.writeSoon(
                    note(
                            job.user(),
                            "rescues used up",
                            urgent(
                                    "the guard has saved " + Plural.of(limits.maxRescues(), "job") + " of yours within "
                                            + Plural.of(limits.rescuesWithin().toDays(), "day")
                                            + ", the most that this site allows, so the time limits of jobs that you submit now are not guarded",
                                    "Jobs that you have already submitted still are. Put the earlier time limits back in your scripts.")));
        }
    }

    private void record(
            QueuedJob job, CutRestoration action, AuditEvent.Kind kind, String detail, MessagePart message) {
        remember(action);
        store.writeSoon(GuardTables.advance(action, report(job, action, kind, detail, message)));
    }

    private List<Store.Write> report(
            QueuedJob job, CutRestoration action, AuditEvent.Kind kind, String detail, MessagePart message) {
        String id = AuditEvent.bounded(job.id());
        AuditEvent event = new AuditEvent(
                clock.instant(),
                job.user(),
                kind,
                action.isForTime() ? "time-guard" : "memory-guard",
                id,
                detail,
                "",
                id,
                AuditEvent.bounded(job.account()),
                String.join(",", job.partitions()),
                List.of());
        // An array's tasks share one inbox entry.
        String subject = kind + " " + action.kind() + " " + id.replaceFirst("_.*", "");
        return List.of(AuditTables.add(event), note(job.user(), subject, message));
    }

    private MessagePart urgent(String text, String remedy) {
        return new MessagePart.Urgent(text, remedy, clock.instant().getEpochSecond());
    }

    private Store.Write note(String user, String subject, MessagePart message) {
        return new InboxTable(user).add(Digest.of(subject), clock.instant(), MessageJson.write(List.of(message)), "");
    }

    private synchronized void remember(CutRestoration action) {
        actions.merge(
                new Key(action.user(), action.job(), action.isForTime()),
                action,
                (known, next) -> next.state().compareTo(known.state()) > 0 ? next : known);
    }

    private synchronized void countRescues() {
        timeRescues = actions.values().stream()
                .filter(action -> action.isForTime() && action.state() == CutRestoration.State.RESCUED)
                .collect(Collectors.groupingBy(
                        CutRestoration::user, Collectors.mapping(CutRestoration::at, Collectors.toList())));
    }

    /** The ranges in the id of an array's pending tasks change as tasks start. */
    private static String idOf(QueuedJob job) {
        return job.id().replaceFirst("\\[.*", "*");
    }

    private static String title(QueuedJob job) {
        return "job " + SlurmValues.excerpt(job.id(), 60) + " (" + SlurmValues.excerpt(job.name(), 60) + ")";
    }

    private static String option(CutRestoration action, long amount) {
        return action.kind().change(amount).option().toString();
    }
}
