package sadvise.policy;

import java.util.List;
import java.util.stream.Collectors;
import sadvise.job.Change;

/**
 * What one limit does to one job.
 *
 * @param note why the action is not the limit's plain one, what comes next, or the reason of an earlier override
 */
public record Ruling(Limit limit, List<LimitCondition.Violation> violations, Result result, String note) {
    /** The result for the job. */
    public enum Result {
        WARNED,
        CAPPED,
        /** Let through on a reason given just now, which becomes an override. */
        JUSTIFIED,
        /** Let through by an earlier override. */
        OVERRIDDEN,
        NEEDS_REASON,
        REFUSED;

        public boolean stops() {
            return this == NEEDS_REASON || this == REFUSED;
        }
    }

    /** Whether a fault of ours let the job past a limit that does more than warn. */
    public boolean isUnenforced() {
        return result == Result.WARNED && limit.action() != LimitAction.WARN;
    }

    public List<Change> fixes() {
        return violations.stream()
                .flatMap(violation -> violation.fixes().stream())
                .distinct()
                .toList();
    }

    public String summary() {
        return violations.stream().map(LimitCondition.Violation::message).collect(Collectors.joining("; "));
    }
}
