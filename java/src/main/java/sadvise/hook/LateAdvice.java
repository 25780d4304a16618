package sadvise.hook;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import sadvise.engine.Decision;
import sadvise.history.ResourceAmounts;
import sadvise.policy.Policy;
import sadvise.rule.Finding;
import sadvise.settings.Setting;
import sadvise.sync.HostCounters;
import sadvise.system.BackgroundTasks;
import sadvise.system.Deadline;

/** Decides again, with time to spare, on a job that went in before all was known, and puts what is new in the inbox. */
final class LateAdvice {
    private static final Duration TIMEOUT = Duration.ofMinutes(1);
    /** Each holds its script, and may hold a thread. */
    private static final int MOST_WAITING = 256;

    /** A loop of submissions is decided again only once at a time. */
    private record Key(long uid, String job) {}

    private final SubmissionLoader loader;
    private final CutRecorder cuts;
    private final BackgroundTasks background;
    private final Set<Key> waiting = ConcurrentHashMap.newKeySet();

    LateAdvice(SubmissionLoader loader, CutRecorder cuts, BackgroundTasks background) {
        this.loader = loader;
        this.cuts = cuts;
        this.background = background;
    }

    void schedule(ShimSubmission received, String ticket, @Nullable Decision earlier) {
        schedule(received, ticket, earlier, Optional.empty());
    }

    /** @param earlier what was decided in time, if anything was */
    void schedule(
            ShimSubmission sent,
            String ticket,
            @Nullable Decision earlier,
            Optional<CompletableFuture<Boolean>> pendingSync) {
        Key key = new Key(sent.uid(), earlier == null ? sent.title() : earlier.family());
        if ((earlier != null && earlier.mode() == Setting.Mode.OFF)
                || waiting.size() >= MOST_WAITING
                || !waiting.add(key)) {
            return;
        }
        background.runAfter(pendingSync.orElse(CompletableFuture.completedFuture(true)), "late advice", () -> {
            DeadlineBudget budget = DeadlineBudget.of(Deadline.after(TIMEOUT), false);
            ShimSubmission received;
            Optional<LoadedSubmission> loaded;
            try {
                received = sent.withInputsSized(!loader.enforces());
                loaded = loader.load(received, Policy.NONE, budget);
                if (pendingSync.isEmpty()) {
                    loaded.flatMap(LoadedSubmission::pendingSync).ifPresent(budget.context()::await);
                }
            } finally {
                waiting.remove(key);
            }
            loaded.ifPresent(known -> known.decide(budget.due()).ifPresent(now -> {
                HostCounters counters = loader.services().counters();
                if (earlier == null && now.mayRunHere() && !received.isTestOnly()) {
                    AuditEvents.unchecked(
                                    known.job().submission(),
                                    loader.enforces() ? received.site().policy() : Policy.NONE)
                            .ifPresent(loader.services().store()::write);
                    known.session()
                            .historyCache()
                            .add(received.record(ticket, now).withApplied(ResourceAmounts.NONE));
                }
                cuts.record(received, known.job(), now, budget.due());
                if (!rulesOf(earlier).containsAll(rulesOf(now))) {
                    known.notifier(ticket, budget.due()).tellLate(earlier, now);
                    counters.recordAdvice(earlier, now);
                    // With no earlier decision, the call itself was counted as late.
                    counters.late.add(earlier == null ? 0 : 1);
                }
            }));
        });
    }

    private static List<String> rulesOf(@Nullable Decision decision) {
        return decision == null
                ? List.of()
                : decision.advice().findings().stream().map(Finding::rule).toList();
    }
}
