package sadvise.scheduler.slurm.control;

import java.util.List;
import java.util.Optional;
import sadvise.history.RecordedCut;
import sadvise.scheduler.slurm.SlurmException;

/** What the guard needs of slurmctld. */
public interface Controller {
    /**
     * How the controller is set up.
     *
     * @param operator whether the account that asked may change other users' jobs
     * @param hasEpilog whether any EpilogSlurmctld is set
     * @param requeues whether jobs may be requeued unless they say otherwise
     */
    record Setup(boolean operator, String slurmUser, boolean hasEpilog, boolean requeues) {}

    Setup setup(String account) throws SlurmException;

    /** Every job that waits, runs, or has ended within MinJobAge. */
    List<QueuedJob> jobs() throws SlurmException;

    Optional<QueuedJob> job(String rawId) throws SlurmException;

    SlurmLimits limits() throws SlurmException;

    /** Empty while accounting does not yet have the end of the job's last attempt. */
    Optional<Boolean> wasKilledForMemory(QueuedJob job) throws SlurmException;

    void requeue(QueuedJob job) throws SlurmException;

    /** Sets the time limit of a job, or the memory of a pending one. */
    void update(QueuedJob job, RecordedCut.Kind kind, long amount) throws SlurmException;
}
