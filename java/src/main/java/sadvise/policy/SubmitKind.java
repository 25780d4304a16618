package sadvise.policy;

/** Whether a job has a batch script. */
public enum SubmitKind {
    BATCH,
    /** From salloc or srun. */
    INTERACTIVE,
    /** A past job of which accounting does not say. A limit on either kind does not cover it. */
    UNKNOWN
}
