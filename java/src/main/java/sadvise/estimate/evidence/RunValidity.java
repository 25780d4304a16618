package sadvise.estimate.evidence;

import java.util.Objects;
import sadvise.cluster.AccountingConfig;
import sadvise.estimate.Resource;
import sadvise.estimate.RunMeasurement;
import sadvise.history.Run;
import sadvise.job.Memory;

/** Whether one run shows what its job needs, as the estimator judges each run. */
public final class RunValidity {
    private static final double MOSTLY = 0.5;

    private RunValidity() {}

    /** False for a run that gives only a lower bound: one that was cut short, or too brief to be sampled. */
    public static boolean measuresNeed(Run run, Resource resource, AccountingConfig accounting) {
        return !resource.killed(run)
                && RunMeasurement.of(run, resource, accounting).measured();
    }

    /**
     * Whether a run's peak may be mostly page cache, which a job does not need.
     *
     * @param inputMib the size of its input if that is known, since mapped files are cached without counting as read
     */
    public static boolean mayBeMostlyCache(Run run, double inputMib, AccountingConfig accounting) {
        Memory moved = Objects.requireNonNullElse(run.usage().disk(), Memory.ZERO);
        return accounting.pageCache() == AccountingConfig.PageCache.COUNTED
                && Math.max((double) moved.mib(), inputMib) > MOSTLY * Resource.MEMORY.needed(run);
    }

    /** Whether a run was killed for memory though no sample came near its limit. */
    public static boolean diedBetweenSamples(Run run) {
        Memory seen = Objects.requireNonNullElse(run.usage().peakPerNode(), Memory.ZERO);
        return Resource.MEMORY.killed(run) && seen.mib() < MOSTLY * Resource.MEMORY.asked(run);
    }

    /** Whether Slurm interrupted this attempt, and may have started the job again under the same id. */
    public static boolean wasInterrupted(Run run) {
        return run.state().isInterrupted();
    }
}
