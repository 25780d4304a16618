package sadvise.rule.history;

import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import sadvise.cluster.EffectiveRequest;
import sadvise.estimate.Resource;
import sadvise.estimate.choice.Estimate;
import sadvise.job.Change;
import sadvise.job.Memory;
import sadvise.rule.Finding;
import sadvise.rule.FindingTopic;
import sadvise.rule.Rule;
import sadvise.rule.Severity;

/** Similar runs used far less memory than is asked for. */
final class MemOver implements Rule<HistoryRuleInputs> {
    private static final double STRONG = 0.2;

    @Override
    public String name() {
        return "mem-over";
    }

    @Override
    public List<Finding> check(HistoryRuleInputs past) {
        Estimate cut = past.memoryCut();
        List<Finding> split =
                past.memoryIsReserved() ? ArraySplit.of(name(), past, Resource.MEMORY, past.memoryToHave()) : List.of();
        return cut == null
                ? split
                : Stream.concat(whole(past, cut).stream(), split.stream()).toList();
    }

    private List<Finding> whole(HistoryRuleInputs past, Estimate cut) {
        EffectiveRequest effective = past.effective();
        double asked = Resource.MEMORY.asked(effective);
        CpuPlan plan = past.cpuPlan();
        // A value per CPU must hold whether or not the user also gives CPUs back.
        Change.OfMemory change = plan != null && plan.memory() != null
                ? plan.memory()
                : effective.memoryAtLeast(Resource.memory(cut.amount()));
        if (effective.perNode(change).mib() >= asked) {
            return List.of();
        }
        String peak = Resource.MEMORY.format(cut.largest());
        String evidence = cut.scaled()
                ? "; at this size of input, " + HistoryMessages.lastRuns(cut.runs()) + " point to " + peak
                : "; " + HistoryMessages.lastRuns(cut.runs()) + " peaked at " + peak;
        double used = cut.largest() / asked;
        String message = HistoryMessages.asked(past.jobOnCluster(), Resource.MEMORY) + evidence;
        Memory given = effective.perNode(change);
        boolean onFewerCpus = plan != null && plan.memory() != null;
        Supplier<List<String>> steps = given.equals(Resource.memory(cut.amount()))
                ? cut.steps()
                : () -> Stream.concat(
                                cut.steps().get().stream(),
                                Stream.of(
                                        onFewerCpus
                                                ? "shared among the fewer CPUs that are advised, that is "
                                                        + change.option()
                                                : "rounded up as " + change.option() + ", that comes to " + given))
                        .toList();
        return List.of(Finding.of(
                        name(),
                        Severity.WARNING,
                        FindingTopic.MEMORY,
                        message,
                        (used < STRONG ? 0.9 : 0.8) * (1 - used),
                        change)
                .basedOn(new Finding.Basis(
                        cut.runs(), cut.record().held(), cut.record().tried(), steps)));
    }
}
