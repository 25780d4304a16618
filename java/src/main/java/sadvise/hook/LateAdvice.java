package sadvise.hook;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import sadvise.engine.Decision;
import sadvise.notify.Notifier;
import sadvise.rule.Finding;
import sadvise.settings.Preferences;
import sadvise.settings.Setting;
import sadvise.sync.UserSync;
import sadvise.system.BackgroundTasks;
import sadvise.system.Deadline;

/** Brings in accounting that could change a submission's advice: before the verdict if there is time, or else after. */
record LateAdvice(UserSession client, Judge judge) {
    private static final Duration LATE_WAIT = Duration.ofMinutes(1);

    /** Reads newer accounting where it is wanted. Gives the read if it is still to finish. */
    Optional<CompletableFuture<Boolean>> before(DeadlineBudget time, boolean siteIsRead) {
        if (!judge.cluster().accounting().stored()) {
            return Optional.empty();
        }
        UserSync sync = client.sync();
        Optional<UserSync.Refresh> first = sync.pendingFirstRead();
        if (first.isPresent()) {
            return first.get().unlessDoneBy(time.context());
        }
        Preferences preferences = judge.preferences();
        boolean watched =
                Notifier.mayShow(judge.intake(), preferences) || judge.mode(preferences) == Setting.Mode.APPLY;
        boolean awaited = client.historyCache()
                .withHistory(time.context(), history -> history.hasSimilarInFlight(judge.submission()))
                .orElse(false);
        if (!awaited && !sync.isStale(siteIsRead)) {
            return Optional.empty();
        }
        boolean waits = watched && awaited;
        return sync.request(waits)
                .flatMap(refresh -> waits ? refresh.unlessDoneBy(time.refresh()) : Optional.of(refresh.done()));
    }

    /** Judges once more when accounting has arrived, and files what is new. */
    void after(CompletableFuture<?> arrival, Decision then, Notifier notifier, BackgroundTasks background) {
        if (then.mode() == Setting.Mode.OFF || !client.claimLateAdvice(then.family())) {
            return;
        }
        background.runAfter(arrival, "late advice", () -> {
            client.releaseLateAdvice(then.family());
            client.historyCache()
                    .withHistory(Deadline.after(LATE_WAIT), judge.withoutLimits()::judge)
                    .filter(now -> !rulesOf(then).containsAll(rulesOf(now)))
                    .ifPresent(now -> notifier.tellLate(then, now));
        });
    }

    private static List<String> rulesOf(Decision decision) {
        return decision.advice().findings().stream().map(Finding::rule).toList();
    }
}
