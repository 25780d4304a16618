package sadvise.estimate;

import sadvise.cluster.Accounting;
import sadvise.history.Run;
import sadvise.history.RunState;

/** Whether one run shows what its job needs, as the estimator judges each run. */
public final class Proof {
    private Proof() {}

    /** False for a run that gives only a lower bound: one that was cut short, or too brief to be sampled. */
    public static boolean showsNeed(Run run, Resource resource, Accounting accounting) {
        return !resource.killed(run) && Reading.of(run, resource, accounting).telling();
    }

    /** Whether Slurm broke this attempt off, and may have started the job again under the same id. */
    public static boolean wasInterrupted(Run run) {
        return run.state() == RunState.REQUEUED
                || run.state() == RunState.PREEMPTED
                || run.state() == RunState.NODE_FAIL;
    }
}
