package sadvise.scheduler.slurm.control;

/**
 * The most that a job may have of something.
 *
 * @param amount in minutes or MiB
 * @param source what sets it, such as {@code partition short}; empty when nothing does
 */
public record Ceiling(long amount, String source) {
    public static final Ceiling NONE = new Ceiling(Long.MAX_VALUE, "");

    /** The lower of the two; this one if they are equal. */
    public Ceiling min(Ceiling other) {
        return other.amount < amount ? other : this;
    }
}
