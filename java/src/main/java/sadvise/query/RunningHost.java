package sadvise.query;

import sadvise.estimate.waits.WaitFigures;
import sadvise.history.SubmissionRecord;
import sadvise.job.InputException;

/** The host that a query has reached. */
public interface RunningHost {
    HostStatus status();

    /** Drops what is held in memory of a user. */
    void forget(String user);

    /** Adds a record that is already stored to its user's history, if that is in memory. */
    void addToHistory(SubmissionRecord record);

    RunningGuard guard();

    RunningMail mail();

    /** None in a personal host, which reads only one user's jobs. */
    WaitFigures waits();

    /** Checks the jobs that Slurm has accepted against the site's limits. */
    void checkLimits() throws InputException;

    /** Brings this node's copy of the overrides up to date. */
    void backUpOverrides();

    /** Whether a user may read the audit log and grant overrides. */
    boolean isAdmin(String user);
}
