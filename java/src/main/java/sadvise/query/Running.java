package sadvise.query;

/** The host that a question has reached. */
public interface Running {
    Status status();

    /** Drops what is held in memory of a user. */
    void forget(String user);
}
