package sadvise.guard;

import sadvise.history.RecordedCut;
import sadvise.job.InputException;
import sadvise.scheduler.slurm.control.Ceiling;
import sadvise.scheduler.slurm.control.QueuedJob;

/** The site's own limits, as they would have met a job's submission. */
public interface SiteCeilings {
    /** The most, up to an amount, that the job's user could have asked for with no new reason or override. */
    Ceiling of(QueuedJob job, RecordedCut.Kind kind, long wanted) throws InputException;
}
