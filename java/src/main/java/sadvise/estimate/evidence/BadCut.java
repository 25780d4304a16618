package sadvise.estimate.evidence;

import java.time.Instant;
import sadvise.estimate.Resource;
import sadvise.job.Change;

/**
 * A job that died of a cut that sadvise advised or applied.
 *
 * @param ticket the submission record of the job, or else of the submission that was given the advice
 * @param cutTo the limit that it died at
 * @param original what was asked for before the cut
 */
public record BadCut(
        String ticket, String jobId, Instant ended, Resource resource, boolean applied, double cutTo, double original) {
    /** What happened, as one clause. */
    public String message() {
        return "job " + jobId + (resource == Resource.MEMORY ? " was killed for memory at " : " timed out at ")
                + resource.format(cutTo) + (applied ? ", which sadvise had set" : ", which sadvise had advised")
                + "; that cut was wrong, and you first asked for " + resource.format(original);
    }

    /** How to undo the cut. The kind of memory option is not on record, and sbatch refuses --mem beside --mem-per-cpu. */
    public String howToUndo() {
        return "To run it again as you first asked"
                + (resource == Resource.MEMORY
                        ? ", use the memory option that you had before, which came to " + resource.format(original)
                                + " on each node."
                        : ": " + new Change.OfTime(Resource.time(original)).option());
    }
}
