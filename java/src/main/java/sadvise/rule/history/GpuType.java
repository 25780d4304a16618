package sadvise.rule.history;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import sadvise.cluster.GpuModel;
import sadvise.estimate.choice.EvidenceText;
import sadvise.estimate.choice.GpuSizing;
import sadvise.estimate.evidence.GpuUse;
import sadvise.job.Change;
import sadvise.job.SlurmOption;
import sadvise.rule.Finding;
import sadvise.rule.FindingTopic;
import sadvise.rule.Rule;
import sadvise.rule.Severity;

/** Similar runs used so little of their GPU's memory that a smaller type, or a slice, would hold them. */
final class GpuType implements Rule<HistoryRuleInputs> {
    @Override
    public String name() {
        return "gpu-type";
    }

    @Override
    public List<Finding> check(HistoryRuleInputs past) {
        GpuSizing sizing = past.gpuSizing();
        GpuSizing.SmallerType smaller = sizing == null ? null : sizing.smallerType();
        if (sizing == null || smaller == null) {
            return List.of();
        }
        GpuUse use = sizing.use();
        GpuModel from = smaller.from();
        GpuModel to = smaller.to();
        boolean slower = smaller.slowdown() > 1;
        String message = from.memory() + (from.memoryIsExact() ? "" : " or more") + " of GPU memory asked; "
                + EvidenceText.lastRuns(use.runs().size()) + " peaked at " + use.memory() + " and " + use.percent()
                + "% busy, which fits the " + to.memory() + " of " + (to.isSlice() ? "the slice " : "type ") + to.type()
                + (slower ? "; it may take up to " + (int) Math.ceil(smaller.slowdown()) + " times as long there" : "")
                + (smaller.isOlder() ? "; that is an older model, so try one run first" : "");
        List<Change> changes = new ArrayList<>();
        changes.add(sizing.asked().withType(to.type()).changeTo(sizing.asked().count()));
        if (smaller.partition() != null) {
            changes.add(new Change.Other(new SlurmOption("partition", smaller.partition())));
        }
        if (smaller.time() != null) {
            changes.add(new Change.OfTime(smaller.time()));
        }
        double freed = 1 - Objects.requireNonNull(to.memory()).ratioTo(Objects.requireNonNull(from.memory()));
        return List.of(Finding.of(
                        name(),
                        slower || smaller.isOlder() ? Severity.NOTE : Severity.WARNING,
                        FindingTopic.GPUS,
                        message,
                        0.9 * freed)
                .suggesting(changes)
                .basedOn(HistoryMessages.basis(
                        use.runs(),
                        GpuUse::describe,
                        to.type() + " holds the highest peak, half as much again, and 1G")));
    }
}
