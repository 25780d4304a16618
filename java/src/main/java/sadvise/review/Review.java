package sadvise.review;

import java.util.List;
import org.jspecify.annotations.Nullable;
import sadvise.job.Change;
import sadvise.rule.Finding;

/**
 * All that is said of one job.
 *
 * @param findings the advice on submitting it again; with a scale, the cluster's on the full run
 * @param scale how many times the test's data the next run has, or null
 * @param notes assumptions and caveats, each a sentence
 */
public record Review(
        Subject subject,
        Efficiency efficiency,
        Verdict verdict,
        @Nullable Ending ending,
        @Nullable ArraySpread array,
        @Nullable LiveUse live,
        @Nullable Waiting waiting,
        List<Finding> findings,
        List<Suggestion> next,
        @Nullable Double scale,
        List<String> notes) {
    /** Every option for the next run. */
    public List<Change> changes() {
        return Suggestion.changesOf(next);
    }
}
