package sadvise.rule.history;

import java.util.List;
import sadvise.estimate.choice.CpuPlan;
import sadvise.estimate.choice.EvidenceText;
import sadvise.estimate.evidence.CpuUse;
import sadvise.job.Plural;
import sadvise.rule.Finding;
import sadvise.rule.FindingTopic;
import sadvise.rule.Rule;
import sadvise.rule.Severity;

/** Similar runs left most of their CPUs idle. */
final class CpuIdle implements Rule<HistoryRuleInputs> {
    private static final double VERY_LOW_USE = 0.3;

    /** Below this, a job is waiting, not running on one core. */
    private static final double HALF_A_CORE = 0.5;

    @Override
    public String name() {
        return "cpu-idle";
    }

    @Override
    public List<Finding> check(HistoryRuleInputs past) {
        CpuUse use = past.sizing().cpuUse();
        CpuPlan plan = past.sizing().cpuPlan();
        if (use == null || plan == null || !plan.idle()) {
            return List.of();
        }
        int asked = past.effective().cpus();
        String runs = EvidenceText.lastRuns(use.runs().size());
        String evidence = use.isOneCore() && use.typical() >= HALF_A_CORE
                ? runs + " look like one busy core"
                : runs + " kept about " + HistoryMessages.cpus(use.typical()) + " busy";
        double used = use.busiest() / asked;
        String conclusion =
                "the busiest kept " + HistoryMessages.cpus(use.busiest()) + " busy; on " + Plural.of(plan.cpus(), "CPU")
                        + ", a run may take up to " + Math.round(100 * (plan.slowdown() - 1)) + "% longer";
        return List.of(Finding.of(
                        name(),
                        Severity.WARNING,
                        FindingTopic.CPUS,
                        asked + " asked; " + evidence,
                        (used < VERY_LOW_USE ? 0.9 : 0.8) * (1 - used))
                .suggesting(plan.changes())
                .basedOn(HistoryMessages.basis(use.runs(), HistoryMessages::busy, conclusion)));
    }
}
