package sadvise.rule.cluster;

import java.util.List;
import sadvise.rule.Rule;

/** The registry of cluster rules. */
public final class ClusterRules {
    public static final List<Rule<ClusterRuleInputs>> ALL = List.of(
            new RequestUnfit(),
            new MemTier(),
            new MemRareTier(),
            new MemAddsCpus(),
            new GpusStranded(),
            new ArrayThrottle());

    private ClusterRules() {}
}
