package sadvise.rule.history;

import java.util.List;
import sadvise.rule.Rule;

/** The registry of history rules. */
public final class HistoryRules {
    public static final List<Rule<HistoryRuleInputs>> ALL = List.of(
            new MemOom(),
            new MemNearLimit(),
            new MemOver(),
            new TimeTimeout(),
            new TimeOver(),
            new CpuIdle(),
            new NodesIdle(),
            new ScalingLimit(),
            new GpuIdle(),
            new IoBound(),
            new FirstRunLarge());

    private static final List<Rule<HistoryRuleInputs>> ON_KILLS = List.of(new MemOom(), new TimeTimeout());

    private HistoryRules() {}

    /** The components of a heterogeneous job share one family, in which what one used says nothing of another. */
    public static List<Rule<HistoryRuleInputs>> applicableTo(HistoryRuleInputs past) {
        return past.recent().stream().anyMatch(run -> run.id().contains("+")) ? ON_KILLS : ALL;
    }
}
