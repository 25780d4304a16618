package sadvise.analysis.history;

import java.util.List;
import java.util.function.BiFunction;
import sadvise.analysis.replay.Replay;
import sadvise.analysis.replay.ReplayTotals;
import sadvise.cluster.AccountingConfig;
import sadvise.engine.Advice;
import sadvise.estimate.Resource;
import sadvise.estimate.UserHistory;
import sadvise.history.Run;
import sadvise.job.Submission;

/** What advice would have done to past runs, had every suggestion been followed. */
public record ReplayedSavings(ReplayTotals memory, ReplayTotals time) {
    public static final ReplayedSavings NONE = new ReplayedSavings(ReplayTotals.NONE, ReplayTotals.NONE);

    /** Replays all of the runs, and counts the selected ones. */
    public static ReplayedSavings of(
            List<Run> runs,
            RunFilter selection,
            AccountingConfig accounting,
            BiFunction<Submission, UserHistory, Advice> advisor) {
        Replay replay = Replay.of(runs, selection::matches, accounting, advisor, decision -> {});
        return new ReplayedSavings(replay.total(Resource.MEMORY), replay.total(Resource.TIME));
    }

    public ReplayedSavings plus(ReplayedSavings other) {
        return new ReplayedSavings(memory.plus(other.memory), time.plus(other.time));
    }
}
