package sadvise.estimate.evidence;

import java.time.Instant;
import sadvise.estimate.Resource;
import sadvise.history.Allocation;
import sadvise.job.Change;
import sadvise.job.Memory;
import sadvise.job.MemoryRequest;
import sadvise.job.SlurmOption;

/**
 * A job that died of a cut that sadvise advised or applied.
 *
 * @param ticket the submission record of the job, or else of the submission that was given the advice
 * @param cutTo the limit that it died at
 * @param original what was asked for before the cut
 * @param held what the job had when it died
 */
public record BadCut(
        String ticket,
        String jobId,
        Instant ended,
        Resource resource,
        boolean applied,
        double cutTo,
        double original,
        Allocation held) {
    /** What happened, as one clause. */
    public String message() {
        return "job " + jobId + (resource == Resource.MEMORY ? " was killed for memory at " : " timed out at ")
                + resource.format(cutTo) + (applied ? ", which sadvise had set" : ", which sadvise had advised")
                + "; that cut was wrong, and you first asked for " + resource.format(original);
    }

    /** The same for a job that failed, where the cut may or may not be the cause. */
    public String suspicion() {
        return "job " + jobId + " failed with " + resource.format(cutTo)
                + (resource == Resource.MEMORY ? " of memory" : " of time") + ", which sadvise had "
                + (applied ? "set" : "advised") + "; it had completed with more, so the cut may be the cause";
    }

    /** How to undo the cut. sbatch refuses --mem beside --mem-per-cpu, so where the kind is not on record both are given. */
    public String howToUndo() {
        String again = "To run it again as you first asked, submit it with ";
        if (resource == Resource.TIME) {
            return again + new Change.OfTime(Resource.time(original)).option();
        }
        MemoryRequest.Kind kind = held.memoryKind();
        if (kind != null) {
            return again + originalAs(kind);
        }
        return again
                + originalAs(MemoryRequest.Kind.PER_NODE)
                + (held.cpus() == 0
                        ? ""
                        : " (or " + originalAs(MemoryRequest.Kind.PER_CPU) + ", if the script has that option)");
    }

    private SlurmOption originalAs(MemoryRequest.Kind kind) {
        int nodes = Math.max(1, held.nodes());
        int units = switch (kind) {
            case PER_NODE -> nodes;
            case PER_CPU -> held.cpus();
            case PER_GPU -> held.gpus();
        };
        Memory each = Memory.ofMib((long) Math.ceil(original * nodes / Math.max(nodes, units)));
        return new Change.OfMemory(new MemoryRequest(kind, each)).option();
    }
}
