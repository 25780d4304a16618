package sadvise.estimate.evidence;

/**
 * What some runs say of one resource.
 *
 * @param runs how many recent ones measured a need
 * @param weight the same, with less for runs from before an edit
 * @param batches in how many batches they, and older ones, were submitted
 * @param largest the most that a recent one needed
 * @param resized whether that is not what it used, but what it would have on this request's CPUs and nodes
 * @param largestEver the most that any needed, further back too
 * @param typical their geometric mean
 * @param running how long the oldest unfinished one has run
 * @param edited whether all of them ran another version of the script
 */
public record UsageEvidence(
        int runs,
        double weight,
        int batches,
        double largest,
        boolean resized,
        double largestEver,
        double typical,
        double running,
        long lastEnd,
        boolean edited) {
    /** The least that the job must be given. */
    public double floor() {
        return Math.max(largest, running);
    }
}
