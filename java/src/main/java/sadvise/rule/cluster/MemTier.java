package sadvise.rule.cluster;

import java.util.List;
import java.util.Optional;
import sadvise.cluster.EligibleNodes;
import sadvise.job.Change;
import sadvise.job.Memory;
import sadvise.job.Plural;
import sadvise.rule.Finding;
import sadvise.rule.FindingTopic;
import sadvise.rule.Rule;
import sadvise.rule.Severity;

/** A request at or just over a node size loses every node of that size. */
final class MemTier implements Rule<ClusterRuleInputs> {
    /** A nominal size is 7% above what is usable; this also takes in 130G on a 128 GB node. */
    static final double JUST_OVER = 1.125;

    /** Fewer new nodes than this share of those it already has would not shorten the wait. */
    private static final double WORTHWHILE_GAIN = 0.1;

    @Override
    public String name() {
        return "mem-tier";
    }

    @Override
    public List<Finding> check(ClusterRuleInputs inputs) {
        Memory asked = inputs.memoryOnEveryNode();
        EligibleNodes eligible = inputs.eligible();
        int have = asked == null ? 0 : eligible.countWith(asked);
        if (asked == null || have == 0) {
            return List.of();
        }
        for (EligibleNodes.Tier tier : eligible.tiers()) {
            if (!asked.exceeds(tier.memory()) || asked.ratioTo(tier.memory()) > JUST_OVER) {
                continue;
            }
            Optional<Change.OfMemory> change = inputs.memoryWithin(tier.memory());
            int gained = eligible.countWith(tier.memory()) - have;
            if (gained >= have * WORTHWHILE_GAIN && change.isPresent()) {
                String message = inputs.askedMemory() + " rules out " + (eligible.count() - have) + " of "
                        + eligible.count()
                        + " nodes, and only just misses the " + Plural.of(gained, "node") + " with " + tier.memory()
                        + " usable";
                return List.of(Finding.of(
                        name(),
                        Severity.WARNING,
                        FindingTopic.MEMORY,
                        message,
                        0.9 * gained / (gained + have),
                        change.get()));
            }
        }
        return List.of();
    }
}
