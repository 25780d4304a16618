package sadvise.rule.history;

import java.util.List;
import sadvise.rule.Rule;

/** The registry of history rules. */
public final class HistoryRules {
    public static final List<Rule<Past>> ALL = List.of(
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

    private HistoryRules() {}
}
