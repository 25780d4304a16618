package sadvise.analysis.replay;

import java.time.Instant;
import java.util.List;
import sadvise.estimate.waits.PastWait;
import sadvise.estimate.waits.WaitBacktest;
import sadvise.history.Run;
import sadvise.job.InputException;

/**
 * The backtest of wait figures on a whole log.
 *
 * @param batches how many waits it has, at one for each user, size class and hour
 * @param fromSubmit whether the log has no eligible times, so that waits include any time held or on dependencies
 */
public record WaitReplay(int batches, long users, boolean fromSubmit, WaitBacktest backtest) {
    public static WaitReplay of(List<Run> runs) throws InputException {
        if (!PastWait.areOfOneCluster(runs)) {
            throw new InputException(
                    "the log has jobs of several clusters, which have different queues; save that of one with 'sacct -M NAME'");
        }
        boolean fromSubmit = runs.stream().allMatch(run -> run.eligible() == null);
        List<PastWait> waits = PastWait.of(
                fromSubmit
                        ? runs.stream()
                                .map(run -> run.withEligible(run.submit()))
                                .toList()
                        : runs);
        if (waits.isEmpty()) {
            throw new InputException(
                    "the log has no waits: --waits needs jobs that started, with the columns User, Submit, Eligible and Start");
        }
        long last = waits.stream().mapToLong(PastWait::started).max().orElseThrow();
        return new WaitReplay(
                waits.size(),
                waits.stream().map(PastWait::user).distinct().count(),
                fromSubmit,
                WaitBacktest.run(waits, Instant.MIN, Instant.ofEpochSecond(last + 1)));
    }
}
