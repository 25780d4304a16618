package sadvise.rule.history;

import java.util.List;
import sadvise.estimate.Resource;
import sadvise.rule.Finding;
import sadvise.rule.Rule;

/** Similar runs all but filled the memory that is asked for. */
final class MemNearLimit implements Rule<HistoryRuleInputs> {
    @Override
    public String name() {
        return "mem-near-limit";
    }

    @Override
    public List<Finding> check(HistoryRuleInputs past) {
        RaiseReason raise = past.memoryRaise();
        return raise == null || raise.cause() != RaiseReason.Cause.CLOSE
                ? List.of()
                : List.of(raise.finding(name(), Resource.MEMORY));
    }
}
