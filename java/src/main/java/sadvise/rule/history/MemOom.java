package sadvise.rule.history;

import java.util.List;
import sadvise.estimate.Resource;
import sadvise.rule.Finding;
import sadvise.rule.Rule;

/** A similar run was killed for memory at this request or above. */
final class MemOom implements Rule<HistoryRuleInputs> {
    @Override
    public String name() {
        return "mem-oom";
    }

    @Override
    public List<Finding> check(HistoryRuleInputs past) {
        RaiseReason raise = past.memoryRaise();
        return raise == null || raise.cause() != RaiseReason.Cause.KILLED
                ? List.of()
                : List.of(raise.finding(name(), Resource.MEMORY));
    }
}
