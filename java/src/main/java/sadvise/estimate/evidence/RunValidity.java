package sadvise.estimate.evidence;

import sadvise.cluster.AccountingConfig;
import sadvise.estimate.Resource;
import sadvise.estimate.RunMeasurement;
import sadvise.history.Run;

/** Whether one run shows what its job needs, as the estimator judges each run. */
public final class RunValidity {
    private RunValidity() {}

    /** False for a run that gives only a lower bound: one that was cut short, or too brief to be sampled. */
    public static boolean measuresNeed(Run run, Resource resource, AccountingConfig accounting) {
        return !resource.killed(run)
                && RunMeasurement.of(run, resource, accounting).measured();
    }

    /** Whether Slurm interrupted this attempt, and may have started the job again under the same id. */
    public static boolean wasInterrupted(Run run) {
        return run.state().isInterrupted();
    }
}
