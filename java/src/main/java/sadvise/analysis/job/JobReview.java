package sadvise.analysis.job;

import java.util.List;
import org.jspecify.annotations.Nullable;
import sadvise.job.Change;
import sadvise.rule.Finding;

/**
 * The review of one job.
 *
 * @param findings the advice on submitting it again; with a scale, the cluster's on the full run
 * @param scale how many times the test's data the next run has, or null
 * @param notes assumptions and caveats, each a sentence
 */
public record JobReview(
        ReviewedJob job,
        JobEfficiency efficiency,
        JobVerdict verdict,
        @Nullable FailureCause failure,
        @Nullable ArraySpread array,
        @Nullable RunningUsage live,
        @Nullable PendingAnalysis pending,
        List<Finding> findings,
        List<NextRunSuggestion> next,
        @Nullable Double scale,
        List<String> notes) {
    /** Every option for the next run. */
    public List<Change> changes() {
        return NextRunSuggestion.changesOf(next);
    }
}
