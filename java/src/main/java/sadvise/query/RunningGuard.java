package sadvise.query;

import sadvise.engine.Guards;
import sadvise.job.InputException;

/** The guard of the service that a query has reached. */
public interface RunningGuard {
    GuardStatus status();

    /** The guards that can be promised to a user just now. It never waits. */
    Guards promisedTo(String user);

    /**
     * Takes the controller's word that a job has ended.
     *
     * @param caller the Unix account that says so
     * @return whether the epilog should wait, and ask again
     */
    boolean jobEnded(String caller, String user, String rawId, boolean failed) throws InputException;
}
