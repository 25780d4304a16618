package sadvise.query;

/** The host that a query has reached. */
public interface RunningHost {
    HostStatus status();

    /** Drops what is held in memory of a user. */
    void forget(String user);
}
