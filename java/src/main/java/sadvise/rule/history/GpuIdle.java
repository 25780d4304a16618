package sadvise.rule.history;

import java.util.List;
import sadvise.estimate.choice.EvidenceText;
import sadvise.estimate.choice.GpuSizing;
import sadvise.estimate.evidence.GpuUse;
import sadvise.rule.Finding;
import sadvise.rule.FindingTopic;
import sadvise.rule.Rule;
import sadvise.rule.Severity;

/** GPU accounting shows that similar runs never used their GPUs, or would fit half as many. */
final class GpuIdle implements Rule<HistoryRuleInputs> {
    @Override
    public String name() {
        return "gpu-idle";
    }

    @Override
    public List<Finding> check(HistoryRuleInputs past) {
        GpuSizing sizing = past.gpuSizing();
        if (sizing == null) {
            return List.of();
        }
        GpuUse use = sizing.use();
        int gpus = past.effective().gpus();
        String held = gpus + " asked; " + EvidenceText.lastRuns(use.runs().size());
        if (use.isNone()) {
            return List.of(Finding.of(
                            name(),
                            Severity.WARNING,
                            FindingTopic.GPUS,
                            held + " never used a GPU; check that the program finds it, or ask for none",
                            0.95)
                    .basedOn(HistoryMessages.basis(
                            use.runs(), GpuUse::describe, "no sample shows GPU work or GPU memory"))
                    .suggesting(sizing.asked().changeToNone().stream().toList()));
        }
        int fewer = sizing.fewer();
        if (fewer == 0) {
            return List.of();
        }
        String enough = fewer == 1 ? "one GPU's" : fewer + " GPUs'";
        return List.of(Finding.of(
                        name(),
                        Severity.NOTE,
                        FindingTopic.GPUS,
                        held + " never did more than " + enough + " work"
                                + (use.memory() == null ? "" : ", in " + use.memory() + " of GPU memory"),
                        0.9 * (1 - (double) fewer / gpus),
                        sizing.asked().changeTo(fewer))
                .basedOn(HistoryMessages.basis(
                        use.runs(), GpuUse::describe, "the sum never exceeded " + enough + " " + 100 * fewer + "%")));
    }
}
