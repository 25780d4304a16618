package sadvise.scheduler.foreign;

import java.util.List;
import sadvise.job.Change;
import sadvise.job.Request;

/** Writes suggestions in the forms that one script uses. */
public interface DirectiveSyntax {
    /**
     * The options that make a change, without the directive's prefix.
     *
     * @param after the request once all of the advice is followed, as one directive may carry several changes
     * @param gpusPerNode the same, which a request does not follow
     */
    List<String> format(Change change, Request after, int gpusPerNode);

    /** The variable that holds the number of CPUs on the job's first node. */
    String cpusVariable();

    /** The variable, or substitution, that gives the number of ranks. */
    String ranksVariable();

    /** Whether it asks for nodes and not CPUs, which at many sites gave whole nodes. */
    default boolean leavesCpusOpen() {
        return false;
    }

    static boolean isOfGpus(Change change) {
        return change.option().name().equals("gres") || change.option().name().startsWith("gpus");
    }
}
