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

        /** Whether a reason or an override lets the job through as it is. */
        public boolean isLifted() {
            return this == JUSTIFIED || this == OVERRIDDEN;
        }

        public boolean stops() {
            return this == NEEDS_REASON || this == REFUSED;
        }
    }

    /** Whether a fault of ours let the job past a limit that does more than warn. */
    public boolean isUnenforced() {
        return result == Result.WARNED && limit.action() != LimitAction.WARN;
    }

    /** Whether the limit would stop or lower the job, were nothing wrong on our side. */
    public boolean binds() {
        return result.stops() || result == Result.CAPPED || isUnenforced();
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
