package sadvise.rule.history;

import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import sadvise.estimate.choice.CpuPlan;
import sadvise.estimate.evidence.CpuScaling;
import sadvise.job.Durations;
import sadvise.job.Plural;
import sadvise.rule.Finding;
import sadvise.rule.FindingTopic;
import sadvise.rule.Rule;
import sadvise.rule.Severity;

/** Runs on several counts of CPUs show that more of them no longer shorten the job. */
final class ScalingLimit implements Rule<HistoryRuleInputs> {
    @Override
    public String name() {
        return "scaling-limit";
    }

    @Override
    public List<Finding> check(HistoryRuleInputs past) {
        CpuPlan plan = past.sizing().cpuPlan();
        CpuScaling.Point knee = plan == null ? null : plan.knee();
        if (plan == null || knee == null) {
            return List.of();
        }
        int asked = past.effective().cpus();
        List<CpuScaling.Point> points = CpuScaling.of(past.sizing().recent()).points();
        CpuScaling.Point more = points.stream()
                .filter(point -> point.cpus() >= asked)
                .findFirst()
                .orElseThrow();
        String message = asked + " asked; it took " + Durations.format(knee.median()) + " on "
                + Plural.of(knee.cpus(), "CPU") + ", and " + Durations.format(more.median()) + " on " + more.cpus();
        Supplier<List<String>> steps = () -> Stream.concat(
                        points.stream()
                                .map(point -> Plural.of(point.cpus(), "CPU") + ": " + Durations.format(point.median())
                                        + ", the median of " + Plural.of(point.runs(), "run")),
                        Stream.of("past " + knee.cpus() + ", no doubling of CPUs made it a fifth faster"))
                .toList();
        return List.of(Finding.of(
                        name(),
                        Severity.WARNING,
                        FindingTopic.CPUS,
                        message,
                        0.9 * Math.max(0, 1 - more.efficiencyOver(knee)))
                .suggesting(plan.changes())
                .basedOn(new Finding.Basis(
                        points.stream().mapToInt(CpuScaling.Point::runs).sum(), 0, 0, steps)));
    }
}
