package sadvise.estimate.evidence;

import sadvise.cluster.AccountingConfig;
import sadvise.estimate.Resource;
import sadvise.history.Run;
import sadvise.history.RunState;

/** Whether one run shows what its job needs, as the estimator judges each run. */
public final class RunValidity {
    private RunValidity() {}

    /** False for a run that gives only a lower bound: one that was cut short, or too brief to be sampled. */
    public static boolean measuresNeed(Run run, Resource resource, AccountingConfig accounting) {
        return !resource.killed(run)
                && RunMeasurement.of(run, resource, accounting).telling();
    }

    /** Whether Slurm broke this attempt off, and may have started the job again under the same id. */
    public static boolean wasInterrupted(Run run) {
        return run.state() == RunState.REQUEUED
                || run.state() == RunState.PREEMPTED
                || run.state() == RunState.NODE_FAIL;
    }
}
