package sadvise.rule.history;

import java.util.List;
import sadvise.estimate.Resource;
import sadvise.rule.Finding;
import sadvise.rule.Rule;

/** A similar run timed out at this limit or above, or came close. */
final class TimeTimeout implements Rule<HistoryRuleInputs> {
    @Override
    public String name() {
        return "time-timeout";
    }

    @Override
    public List<Finding> check(HistoryRuleInputs past) {
        RaiseReason raise = past.timeRaise();
        return raise == null ? List.of() : List.of(raise.finding(name(), Resource.TIME));
    }
}
