package sadvise.analysis.replay;

import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import sadvise.estimate.Resource;
import sadvise.history.ResourceAmounts;
import sadvise.history.Run;
import sadvise.job.Memory;

/**
 * What one past run would have been advised.
 *
 * @param advised the figures that advice changed, rounded as the user would have seen them
 * @param risks the chance that was stated for each cut of being too small
 * @param planned its planned time, if it had one
 */
public record ReplayedJob(
        Run run,
        ResourceAmounts advised,
        Map<Resource, Double> risks,
        @Nullable Duration planned) {
    /** The first line of a table of decisions. */
    public static final String HEADER = "JobID\tmem_mb\ttime_min";

    /** Its line in that table: memory per node and the time limit, each empty without advice. */
    public String row() {
        return row(advised.time());
    }

    /** The same with the planned time in place of the limit. */
    public String plannedRow() {
        return row(planned);
    }

    private String row(@Nullable Duration time) {
        Memory memory = advised.memoryPerNode();

        return run.id() + "\t" + (memory == null ? "" : memory.mib()) + "\t" + (time == null ? "" : time.toMinutes());
    }

    public ReplayTotals totals(Resource resource) {
        ReplayOutcome outcome = ReplayOutcome.of(run, resource, advised);
        return outcome == null ? ReplayTotals.NONE : outcome.totals();
    }
}
