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
    public List<Finding> check(ClusterRuleInputs fit) {
        Memory asked = fit.need().memory();
        EligibleNodes offer = fit.eligible();
        if (asked == null || offer.countWith(asked) == 0 || !isScarce(asked, fit)) {
            return List.of();
        }
        Memory plentiful = offer.tiers().stream()
                .map(EligibleNodes.Tier::memory)
                .filter(size -> !isScarce(size, fit))
                .max(Comparator.naturalOrder())
                .orElse(null);
        Memory floor = fit.floor();
        if (plentiful == null || (floor != null && floor.times(HEADROOM).exceeds(plentiful))) {
            return List.of();
        }
        if (asked.ratioTo(plentiful) <= MemTier.JUST_OVER) {
            // mem-tier says the same, with a value to paste.
            return List.of();
        }
        String message = fit.askedMemory() + " can run on only " + offer.countWith(asked) + " of " + offer.count()
                + " nodes; up to " + Rounding.down(plentiful) + " runs on " + offer.countWith(plentiful);
        if (floor == null) {
            return List.of(Finding.of(name(), Severity.WARNING, FindingTopic.MEMORY, message, 0.4));
        }
        return List.of(Finding.of(
                name(),
                Severity.WARNING,
                FindingTopic.MEMORY,
                message + ", and similar runs needed " + floor,
                0.6,
                fit.need().widestLayout().memoryAtMost(plentiful)));
    }

    private static boolean isScarce(Memory asked, ClusterRuleInputs fit) {
        EligibleNodes offer = fit.eligible();
        List<NodeGroup.Supply> supplies = offer.nodes().stream()
                .filter(group -> !asked.exceeds(group.memory()))
                .map(NodeGroup::supply)
                .toList();
        if (supplies.contains(NodeGroup.Supply.UNSTATED)) {
            return offer.countWith(asked)
                    <= offer.count() * fit.job().ruleSettings().thresholds().rareTier();
        }
        return !supplies.contains(NodeGroup.Supply.COMMON);
    }
}
