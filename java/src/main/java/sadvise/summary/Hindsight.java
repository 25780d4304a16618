package sadvise.summary;

import java.util.List;
import java.util.function.BiFunction;
import sadvise.advice.Advice;
import sadvise.cluster.Accounting;
import sadvise.estimate.Experience;
import sadvise.estimate.Resource;
import sadvise.history.Run;
import sadvise.job.Submission;
import sadvise.replay.Replay;
import sadvise.replay.Totals;

/** What advice would have done to past runs, had every suggestion been followed. */
public record Hindsight(Totals memory, Totals time) {
    public static final Hindsight NONE = new Hindsight(Totals.NONE, Totals.NONE);

    /** Replays all of the runs, and counts the selected ones. */
    public static Hindsight of(
            List<Run> runs,
            Selection selection,
            Accounting accounting,
            BiFunction<Submission, Experience, Advice> advisor) {
        Replay replay = Replay.of(runs, selection::takes, accounting, advisor, decision -> {});
        return new Hindsight(replay.total(Resource.MEMORY), replay.total(Resource.TIME));
    }

    public Hindsight plus(Hindsight other) {
        return new Hindsight(memory.plus(other.memory), time.plus(other.time));
    }
}
