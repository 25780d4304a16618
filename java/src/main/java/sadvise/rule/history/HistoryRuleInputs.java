package sadvise.rule.history;

import sadvise.cluster.EffectiveRequest;
import sadvise.estimate.SimilarRuns;
import sadvise.estimate.UserHistory;
import sadvise.estimate.choice.Sizing;
import sadvise.rule.JobOnCluster;

/** A job with its similar runs, and the values that they call for. The rules choose none of their own, so they agree. */
public record HistoryRuleInputs(JobOnCluster jobOnCluster, SimilarRuns similar, Sizing sizing) {
    public static HistoryRuleInputs of(JobOnCluster job, UserHistory history) {
        SimilarRuns similar = history.similarTo(job.submission(), job.effective());
        return new HistoryRuleInputs(
                job,
                similar,
                Sizing.of(job.toSize(), similar, job.ruleSettings().caution()));
    }

    EffectiveRequest effective() {
        return jobOnCluster.effective();
    }
}
