package sadvise.analysis.replay;

import java.time.Duration;
import java.util.Map;
import sadvise.estimate.Resource;
import sadvise.history.JobSize;
import sadvise.history.Run;
import sadvise.job.Memory;

/**
 * What one past run would have been advised.
 *
 * @param advised the figures that advice changed, rounded as the user would have seen them
 * @param risks the chance that was stated for each cut of being too small
 */
public record ReplayedJob(Run run, JobSize advised, Map<Resource, Double> risks) {
    /** The first line of a table of decisions. */
    public static final String HEADER = "JobID\tmem_mb\ttime_min";

    /** Its line in that table: memory per node and the time limit, each empty without advice. */
    public String row() {
        Memory memory = advised.memoryPerNode();
        Duration time = advised.time();
        return run.id() + "\t" + (memory == null ? "" : memory.mib()) + "\t" + (time == null ? "" : time.toMinutes());
    }

    public ReplayTotals totals(Resource resource) {
        ReplayOutcome outcome = ReplayOutcome.of(run, resource, advised);
        return outcome == null ? ReplayTotals.NONE : outcome.totals();
    }
}
