package sadvise.hook;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import sadvise.bridge.HostReply;
import sadvise.bridge.HostRequest;
import sadvise.config.SiteConfig;
import sadvise.config.UserConfig;
import sadvise.job.SlurmOption;
import sadvise.notify.MessageRenderer;
import sadvise.system.Deadline;
import sadvise.watch.UnshownWarnings;

/**
 * Judges Slurm's own options against the site's limits before anything that a user wrote is read. A job that exceeds
 * one gets a verdict on those options alone if its script, config or files would take it past the deadline.
 */
public final class LimitsFirstHandler {
    /** Kept back for a verdict on the options alone, with its audit entries. */
    private static final Duration FOR_OPTIONS = Duration.ofMillis(50);
    /** For the reply to be put together once its audit entries are written. */
    private static final Duration GRACE = Duration.ofMillis(15);
    /** The shim spends up to half of the time that is left on files that hang. */
    private static final Duration LEAST_FOR_FILES = Duration.ofMillis(170);
    /** Of a call or a reply, in characters. The shim lets a job in when a reply passes SHIM_REPLY_MAX_BYTES. */
    private static final int LONGEST_TEXT = 60_000;
    /** An argument, however short, takes about as long to read as this many characters. */
    private static final int PER_WORD = 20;
    /** The shim's NEED_MAX_READS. */
    private static final int MOST_FILES_TO_READ = 16;
    /** For each user, since a reading that takes too long goes on after its call has been answered. */
    private static final int MOST_READ_AT_ONCE = 8;

    private final SubmissionLoader loader;
    private final SubmitHandler handler;
    private final UserConfigCache noFiles = new UserConfigCache();
    private final Map<Long, Integer> readingByUid = new ConcurrentHashMap<>();

    public LimitsFirstHandler(SubmissionLoader loader, UnshownWarnings warnings, MessageRenderer renderer) {
        this.loader = loader;
        this.handler = new SubmitHandler(loader, warnings, renderer);
    }

    public HostReply answer(long uid, HostRequest.Submit call) {
        Deadline due = Deadline.after(call.timeout());
        List<SlurmOption> resolved = call.resolved();
        SiteConfig site = loader.enforces() ? loader.sites().current() : SiteConfig.ABSENT;
        if (site.policy().limits().isEmpty()
                || resolved == null
                || call.arguments().isEmpty()
                || call.timeout().isZero()
                || call.program().equals(ShimSubmission.SUBMIT)) {
            return handler.answer(uid, call);
        }
        HostRequest.Submit optionsOnly = OptionsOnlyCall.of(call, resolved);
        if (!exceedsALimit(uid, optionsOnly, site, due)) {
            return handler.answer(uid, until(due, call));
        }
        return shortened(answerInFull(uid, call, due)
                .filter(reply -> isUsable(reply, call, due))
                .orElseGet(() -> handler.answer(uid, until(due, optionsOnly))));
    }

    public void recordOutcome(long uid, HostRequest.Outcome outcome) {
        handler.recordOutcome(uid, outcome);
    }

    private boolean exceedsALimit(long uid, HostRequest.Submit call, SiteConfig site, Deadline due) {
        ShimSubmission received =
                ShimSubmission.of(uid, loader.services().clock().instant(), call, site, UserConfig.ABSENT, noFiles);
        loader.prepare(uid);
        return loader.loadForBounds(received, site.policy(), DeadlineBudget.of(due.minus(FOR_OPTIONS), true))
                .filter(loaded -> !loaded.decideWithoutHistory().rulings().isEmpty())
                .isPresent();
    }

    /** Empty if that fails or takes too long, and for a call so large that it would. */
    private Optional<HostReply> answerInFull(long uid, HostRequest.Submit call, Deadline due) {
        Deadline deadline = due.minus(FOR_OPTIONS);
        if (deadline.nanosLeft() < FOR_OPTIONS.toNanos() || length(call) > LONGEST_TEXT) {
            return Optional.empty();
        }
        if (readingByUid.merge(uid, 1, Integer::sum) > MOST_READ_AT_ONCE) {
            endReading(uid);
            return Optional.empty();
        }
        // A submission has one verdict on record: this one, or the one on its options, whichever sets this first.
        AtomicBoolean chosen = new AtomicBoolean();
        CompletableFuture<HostReply> reply = loader.services().background().start("answering a submission", () -> {
            try {
                return handler.answer(uid, until(deadline.minus(GRACE), call), () -> !chosen.getAndSet(true));
            } finally {
                endReading(uid);
            }
        });
        Optional<HostReply> inTime =
                deadline.await(reply).or(() -> chosen.getAndSet(true) ? due.await(reply) : Optional.empty());
        if (inTime.isEmpty()) {
            loader.services().background().runAfter(reply, "discarding a late verdict", () -> {
                if (!reply.isCompletedExceptionally() && reply.join() instanceof HostReply.Verdict verdict) {
                    handler.discard(uid, verdict);
                }
            });
        }
        return inTime;
    }

    private void endReading(long uid) {
        readingByUid.computeIfPresent(uid, (same, count) -> count > 1 ? count - 1 : null);
    }

    /** Whether it is a verdict, or the shim will still come back for one. */
    private static boolean isUsable(HostReply reply, HostRequest.Submit call, Deadline due) {
        if (!(reply instanceof HostReply.Need need)) {
            return !reply.equals(HostReply.Verdict.SILENT);
        }
        boolean askedBefore = !need.read().isEmpty() && call.read().size() > 1;
        return !askedBefore
                && due.nanosLeft() > LEAST_FOR_FILES.toNanos()
                && need.read().size() <= MOST_FILES_TO_READ
                && need.toString().length() < LONGEST_TEXT;
    }

    private static HostReply shortened(HostReply reply) {
        return reply instanceof HostReply.Verdict verdict && verdict.text().length() > LONGEST_TEXT
                ? new HostReply.Verdict(
                        verdict.action(),
                        verdict.text().substring(0, LONGEST_TEXT) + "...\n",
                        verdict.set(),
                        verdict.ticket(),
                        verdict.reason())
                : reply;
    }

    private static long length(HostRequest.Submit call) {
        Stream<String> files = Stream.concat(Stream.of(call.userConfig()), call.read().stream())
                .map(file -> Objects.requireNonNullElse(file.text(), ""));
        return Stream.concat(files, call.arguments().stream())
                .mapToLong(text -> text.length() + PER_WORD)
                .sum();
    }

    private static HostRequest.Submit until(Deadline deadline, HostRequest.Submit call) {
        return call.withSizes(call.sized(), Duration.ofNanos(deadline.nanosLeft()));
    }
}
