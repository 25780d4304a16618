package sadvise.rule.cluster;

import java.util.Comparator;
import java.util.List;
import sadvise.cluster.EligibleNodes;
import sadvise.cluster.NodeGroup;
import sadvise.job.Memory;
import sadvise.job.Rounding;
import sadvise.rule.Finding;
import sadvise.rule.FindingTopic;
import sadvise.rule.Rule;
import sadvise.rule.Severity;

/** A request that only scarce big-memory nodes can run waits for them. */
final class MemRareTier implements Rule<ClusterRuleInputs> {
    private static final double HEADROOM = 1.25;

    @Override
    public String name() {
        return "mem-rare-tier";
    }

    @Override
    public List<Finding> check(ClusterRuleInputs inputs) {
        Memory asked = inputs.memoryOnEveryNode();
        EligibleNodes eligible = inputs.eligible();
        if (asked == null || eligible.countWith(asked) == 0 || !isScarce(asked, inputs)) {
            return List.of();
        }
        Memory plentiful = eligible.tiers().stream()
                .map(EligibleNodes.Tier::memory)
                .filter(size -> !isScarce(size, inputs))
                .max(Comparator.naturalOrder())
                .orElse(null);
        Memory floor = inputs.floor();
        if (plentiful == null || (floor != null && floor.times(HEADROOM).exceeds(plentiful))) {
            return List.of();
        }
        if (asked.ratioTo(plentiful) <= MemTier.JUST_OVER) {
            // mem-tier says the same, with a value to paste.
            return List.of();
        }
        String message =
                inputs.askedMemory() + " can run on only " + eligible.countWith(asked) + " of " + eligible.count()
                        + " nodes; up to " + Rounding.down(plentiful) + " runs on " + eligible.countWith(plentiful);
        if (floor == null) {
            return List.of(Finding.of(name(), Severity.WARNING, FindingTopic.MEMORY, message, 0.4));
        }
        return List.of(Finding.of(
                name(),
                Severity.WARNING,
                FindingTopic.MEMORY,
                message + ", and similar runs needed " + floor,
                0.6,
                inputs.need().onAnyNode().memoryAtMost(plentiful)));
    }

    private static boolean isScarce(Memory asked, ClusterRuleInputs inputs) {
        EligibleNodes eligible = inputs.eligible();
        List<NodeGroup.Supply> supplies = eligible.nodes().stream()
                .filter(group -> !asked.exceeds(group.memory()))
                .map(NodeGroup::supply)
                .toList();
        if (supplies.contains(NodeGroup.Supply.UNSTATED)) {
            return eligible.countWith(asked)
                    <= eligible.count()
                            * inputs.job().ruleSettings().thresholds().rareTier();
        }
        return !supplies.contains(NodeGroup.Supply.COMMON);
    }
}
