package sadvise.rule.history;

import java.util.List;
import java.util.Objects;
import sadvise.cluster.EffectiveRequest;
import sadvise.estimate.Resource;
import sadvise.estimate.choice.EvidenceText;
import sadvise.estimate.evidence.CpuUse;
import sadvise.estimate.evidence.DiskUse;
import sadvise.history.Run;
import sadvise.job.Memory;
import sadvise.rule.Finding;
import sadvise.rule.FindingTopic;
import sadvise.rule.Rule;
import sadvise.rule.Severity;

/** Similar runs used little CPU and moved much data, so more cores will not help. */
final class IoBound implements Rule<HistoryRuleInputs> {

    @Override
    public String name() {
        return "io-bound";
    }

    @Override
    public List<Finding> check(HistoryRuleInputs past) {
        CpuUse use = past.sizing().cpuUse();
        EffectiveRequest effective = past.effective();

        if (use == null
                || effective.gpus() > 0
                || !DiskUse.leavesCpusIdle(use.busiest(), use.typical(), effective.cpus())
                || !use.runs().stream().allMatch(DiskUse::isHeavy)) {
            return List.of();
        }
        Memory traffic = use.runs().stream()
                .map(IoBound::traffic)
                .reduce(Memory.ZERO, Memory::plus)
                .dividedBy(use.runs().size());
        String message = EvidenceText.lastRuns(use.runs().size()) + " each moved about " + traffic + " with "
                + HistoryMessages.cpus(use.typical())
                + " CPUs busy, so more cores will not help; stage the data on scratch, and bundle small files";
        return List.of(Finding.of(name(), Severity.NOTE, FindingTopic.DISK, message, 0.4)
                .basedOn(HistoryMessages.basis(
                        use.runs(),
                        run -> traffic(run) + " read and written in " + Resource.TIME.format(Resource.TIME.needed(run))
                                + ", " + HistoryMessages.busy(run),
                        "each moved over 20M a second with under 30% of its CPUs busy")));
    }

    private static Memory traffic(Run run) {
        return Objects.requireNonNullElse(run.usage().disk(), Memory.ZERO);
    }
}
