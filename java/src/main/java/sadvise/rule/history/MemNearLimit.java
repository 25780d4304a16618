package sadvise.rule.history;

import java.util.List;
import sadvise.estimate.Resource;
import sadvise.rule.Finding;
import sadvise.rule.Rule;

/** Similar runs all but filled the memory that is asked for. */
final class MemNearLimit implements Rule<Past> {
    @Override
    public String name() {
        return "mem-near-limit";
    }

    @Override
    public List<Finding> check(Past past) {
        Raise raise = past.memoryRaise();
        return raise == null || raise.cause() != Raise.Cause.CLOSE
                ? List.of()
                : List.of(raise.finding(name(), Resource.MEMORY));
    }
}
