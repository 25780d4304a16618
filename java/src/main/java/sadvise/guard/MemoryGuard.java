package sadvise.guard;

import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import sadvise.history.CutRestoration;
import sadvise.history.RecordedCut;
import sadvise.job.InputException;
import sadvise.scheduler.slurm.SlurmException;
import sadvise.scheduler.slurm.control.Ceiling;
import sadvise.scheduler.slurm.control.Controller;
import sadvise.scheduler.slurm.control.QueuedJob;
import sadvise.store.GuardTables;
import sadvise.store.Store;
import sadvise.system.Deadline;

/**
 * Requeues a job that a memory cut has killed. That must happen while the controller's epilog for the job still runs:
 * afterwards its {@code afterok} dependents are lost.
 */
record MemoryGuard(
        Controller controller, SiteCeilings siteCeilings, GuardLog actions, Store store, Consumer<String> log) {
    /** Says whether the job is dealt with; if not, accounting does not yet show how it ended. */
    boolean jobFailed(String user, String rawId) throws InputException {
        CutMatcher cuts = new CutMatcher(Deadline.after(GuardLog.STORE_WAIT)
                .await(store.read(GuardTables.memoryCuts(user)))
                .orElseThrow(() -> new InputException("the store did not answer")));
        QueuedJob job = cuts.isEmpty() ? null : controller.job(rawId).orElse(null);
        // A job that has been restarted has had its one requeue, or has lost the submit time that links it to the hook.
        if (job == null || !job.requeueable() || job.restarts() > 0 || job.isRunning() || job.isPending()) {
            return true;
        }
        long cut = job.memory().mib();
        CutMatcher.Match match =
                cuts.find(job, cut).filter(found -> found.allowsRequeue(job)).orElse(null);
        if (match == null) {
            return true;
        }
        Optional<Boolean> killed = job.outOfMemory() ? Optional.of(true) : controller.wasKilledForMemory(job);
        if (killed.orElse(false)) {
            requeue(job, match, cut);
        }
        return killed.isPresent();
    }

    /** Finishes a requeue that a crash cut short, and notes the jobs that have completed on their second start. */
    void followUp(List<QueuedJob> jobs) {
        for (QueuedJob job : jobs) {
            CutRestoration action =
                    job.restarts() == 0 ? null : actions.of(job, false).orElse(null);
            if (action != null
                    && action.state() == CutRestoration.State.DONE
                    && job.state().equals("COMPLETED")) {
                actions.rescued(job, action);
            } else if (action != null && action.state() == CutRestoration.State.STARTED && job.isPending()) {
                try {
                    raise(job, action, "");
                } catch (SlurmException e) {
                    log.accept("the guard could not raise the memory of job " + job.id() + ": " + e.getMessage());
                }
            }
        }
    }

    private void requeue(QueuedJob job, CutMatcher.Match match, long cut) throws InputException {
        Ceiling most = new Ceiling(match.original(), "")
                .min(controller.limits().memory(job, match.kind() == RecordedCut.Kind.MEM_PER_CPU));
        most = most.min(siteCeilings.of(job, match.kind(), most.amount()));
        if (most.amount() <= cut) {
            actions.blocked(job, match.kind(), cut, most.source());
            return;
        }
        CutRestoration action = actions.started(job, match.kind(), cut, most.amount());
        // Slurm starts a requeued job no sooner than two minutes after its epilog, so it needs no hold, which a crash
        // would leave in place.
        controller.requeue(job);
        raise(job, action, most.source());
    }

    private void raise(QueuedJob job, CutRestoration action, String heldTo) throws SlurmException {
        controller.update(job, action.kind(), action.restored());
        actions.done(job, action, heldTo);
    }
}
