package sadvise.rule.history;

import org.jspecify.annotations.Nullable;
import sadvise.cluster.EffectiveRequest;
import sadvise.estimate.SimilarRuns;
import sadvise.estimate.UserHistory;
import sadvise.estimate.choice.GpuSizing;
import sadvise.estimate.choice.Sizing;
import sadvise.rule.Finding;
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

    /** The finding, saying whose runs it rests on and which of them was the last to be killed. */
    public Finding withSource(Finding finding) {
        Finding.Basis basis = finding.basis();
        return basis == null ? finding : finding.basedOn(basis.from(similar.description(), similar.latestKill()));
    }

    @Nullable
    GpuSizing gpuSizing() {
        return similar.isNamed() ? GpuSizing.of(jobOnCluster.toSize(), sizing) : null;
    }

    EffectiveRequest effective() {
        return jobOnCluster.effective();
    }
}
