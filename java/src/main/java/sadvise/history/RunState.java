package sadvise.history;

/** How a run ended, or that it has not. A memory kill in any step, or by polling, is {@link #OUT_OF_MEMORY}. */
public enum RunState {
    PENDING,
    RUNNING,
    COMPLETED,
    FAILED,
    CANCELLED,
    TIMEOUT,
    OUT_OF_MEMORY,
    NODE_FAIL,
    PREEMPTED,
    REQUEUED,
    /** The part of a run before its size changed. The next part has the same id, and is submitted as this one ends. */
    RESIZING,
    /** Ended in a rarer way, such as BOOT_FAIL or DEADLINE. */
    OTHER,
    /** Ended, in saved output that has no State column. */
    UNKNOWN;

    /** Whether Slurm interrupted the attempt, and may have started the job again under the same id. */
    public boolean isInterrupted() {
        return this == REQUEUED || this == PREEMPTED || this == NODE_FAIL || this == RESIZING;
    }

    public boolean hasEnded() {
        return this != PENDING && this != RUNNING;
    }
}
