package sadvise.rule.history;

import java.util.List;
import sadvise.estimate.Resource;
import sadvise.estimate.choice.Raise;
import sadvise.rule.Rule;

/** The registry of history rules. */
public final class HistoryRules {
    private static final UnderRequest MEM_OOM = new UnderRequest("mem-oom", Resource.MEMORY, Raise::afterKill);
    private static final UnderRequest TIME_TIMEOUT = new UnderRequest("time-timeout", Resource.TIME, raise -> true);

    public static final List<Rule<HistoryRuleInputs>> ALL = List.of(
            MEM_OOM,
            new UnderRequest("mem-near-limit", Resource.MEMORY, raise -> !raise.afterKill()),
            new OverRequest("mem-over", Resource.MEMORY),
            TIME_TIMEOUT,
            new OverRequest("time-over", Resource.TIME),
            new CpuIdle(),
            new NodesIdle(),
            new ScalingLimit(),
            new GpuIdle(),
            new GpuType(),
            new IoBound(),
            new WorkersUnnamed(),
            new FirstRunLarge());

    private static final List<Rule<HistoryRuleInputs>> ON_KILLS = List.of(MEM_OOM, TIME_TIMEOUT);

    private HistoryRules() {}

    /** The components of a heterogeneous job share one family, in which what one used says nothing of another. */
    public static List<Rule<HistoryRuleInputs>> applicableTo(HistoryRuleInputs past) {
        return past.similar().recent().stream().anyMatch(run -> run.id().contains("+")) ? ON_KILLS : ALL;
    }
}
