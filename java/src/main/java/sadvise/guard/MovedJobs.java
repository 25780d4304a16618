package sadvise.guard;

import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import sadvise.history.CutRestoration;
import sadvise.history.RecordedCut;
import sadvise.scheduler.slurm.SlurmException;
import sadvise.scheduler.slurm.control.Ceiling;
import sadvise.scheduler.slurm.control.Controller;
import sadvise.scheduler.slurm.control.QueuedJob;
import sadvise.scheduler.slurm.control.SlurmLimits;
import sadvise.system.LruMap;

/**
 * Slurm stops enforcing QOS and association limits on a value that an Operator has set (22.05). So a user
 * could take a raised job, while it is pending or after a requeue, to a QOS or account that allows less. This lowers
 * such a job to what is allowed there.
 */
final class MovedJobs {
    private static final int MOST_REMEMBERED = 10_000;

    private final Controller controller;
    private final GuardLog actions;
    private final Consumer<String> log;

    /** The jobs that have been checked where they are now. */
    private final Set<String> checked = Collections.newSetFromMap(new LruMap<>(MOST_REMEMBERED));

    MovedJobs(Controller controller, GuardLog actions, Consumer<String> log) {
        this.controller = controller;
        this.actions = actions;
        this.log = log;
    }

    void pass(List<QueuedJob> jobs) throws SlurmException {
        SlurmLimits limits = null;
        for (QueuedJob job : jobs) {
            for (CutRestoration action :
                    job.isPending() || job.isRunning() ? actions.raisesOf(job) : List.<CutRestoration>of()) {
                String key = job.id() + " " + action.kind() + " " + job.placement() + " " + job.limit() + job.memory();
                if (action.placement().equals(job.placement()) || checked.contains(key)) {
                    continue;
                }
                limits = limits != null ? limits : controller.limits();
                try {
                    lowerIfOver(job, action, limits);
                    checked.add(key);
                } catch (SlurmException e) {
                    log.accept("the guard could not lower job " + job.id() + ", which was moved: " + e.getMessage());
                }
            }
        }
    }

    private void lowerIfOver(QueuedJob job, CutRestoration action, SlurmLimits limits) throws SlurmException {
        long has = action.isForTime() ? job.limitMinutes() : job.memory().mib();
        Ceiling most = action.isForTime()
                ? limits.timeOfOneJob(job)
                : limits.memory(job, action.kind() == RecordedCut.Kind.MEM_PER_CPU);
        // More than the guard gave comes from an admin, or from the user, whose request Slurm has checked.
        if (has > action.restored() || has <= most.amount()) {
            return;
        }
        if (!action.isForTime() && job.isRunning()) {
            log.accept("job " + job.id() + " of " + job.user()
                    + " was moved after its requeue, and runs with more memory than " + most.source() + " allows");
            return;
        }
        // To Slurm, 0 means no limit.
        long amount = Math.max(1, most.amount());
        controller.update(job, action.kind(), amount);
        actions.lowered(job, action, amount, most.source());
    }
}
