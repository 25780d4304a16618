package sadvise.query;

import sadvise.history.SubmissionRecord;

/** The host that a query has reached. */
public interface RunningHost {
    HostStatus status();

    /** Drops what is held in memory of a user. */
    void forget(String user);

    /** Adds a record that is already stored to its user's history, if that is in memory. */
    void addToHistory(SubmissionRecord record);

    RunningGuard guard();
}
