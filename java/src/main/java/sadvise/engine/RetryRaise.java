package sadvise.engine;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import sadvise.estimate.Resource;
import sadvise.estimate.choice.KillRaise;
import sadvise.history.Run;
import sadvise.history.RunState;
import sadvise.job.ArrayRequest;
import sadvise.job.Change;
import sadvise.rule.JobOnCluster;

/** What to change in a job that was killed for memory or time, for its next attempt. */
public final class RetryRaise {
    private RetryRaise() {}

    /**
     * A raise for each kind of kill, and for an array the tasks to run again. Empty when no more can be had.
     *
     * @param advice on the request that was killed
     */
    public static List<Change> changes(Advice advice, List<Run> killed) {
        List<Change> changes = new ArrayList<>();
        for (RunState state : killed.stream().map(Run::state).distinct().toList()) {
            Optional<Change> raise = raise(advice, state);
            if (raise.isEmpty()) {
                return List.of();
            }
            changes.add(raise.get());
        }
        ArrayRequest array = advice.jobOnCluster().request().array();
        if (array != null && !advice.jobOnCluster().submission().readsArrayBounds()) {
            changes.add(array.only(Run.taskIndices(killed.stream())));
        }
        return changes;
    }

    /** The rules stay silent on a job that they cannot place in a family, but here it is known which job died. */
    private static Optional<Change> raise(Advice advice, RunState state) {
        JobOnCluster job = advice.jobOnCluster();
        boolean timeout = state == RunState.TIMEOUT;
        return advice.findings().stream()
                .filter(finding -> finding.rule().equals(timeout ? "time-timeout" : "mem-oom"))
                .flatMap(finding -> finding.suggest().stream())
                .filter(change -> timeout ? change instanceof Change.OfTime : change instanceof Change.OfMemory)
                .findFirst()
                .or(() ->
                        KillRaise.of(timeout ? Resource.TIME : Resource.MEMORY, job.effective(), job.eligibleNodes()));
    }
}
