package sadvise.estimate;

import java.time.Instant;
import java.util.List;
import sadvise.job.Change;
import sadvise.job.MemoryRequest;

/**
 * A job that died of a cut that sadvise advised or applied.
 *
 * @param ticket the receipt of the job, or else of the submission that was given the advice
 * @param cutTo the limit that it died at
 * @param first what was asked for before the cut
 */
public record WrongCut(
        String ticket, String jobId, Instant ended, Resource resource, boolean applied, double cutTo, double first) {
    /** What happened, as one clause. */
    public String message() {
        return "job " + jobId + (resource == Resource.MEMORY ? " was killed for memory at " : " timed out at ")
                + resource.format(cutTo) + (applied ? ", which sadvise had set" : ", which sadvise had advised")
                + "; that cut was wrong, and you first asked for " + resource.format(first);
    }

    /** The options that restore the first request. Memory is per node. */
    public List<Change> restore() {
        return List.of(
                resource == Resource.MEMORY
                        ? new Change.OfMemory(MemoryRequest.perNode(Resource.memory(first)))
                        : new Change.OfTime(Resource.time(first)));
    }
}
