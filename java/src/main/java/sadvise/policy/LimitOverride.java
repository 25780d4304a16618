package sadvise.policy;

import java.time.Instant;
import java.util.List;

/**
 * Permission for a user to exceed one limit for a time.
 *
 * @param family the kind of job that it is for; empty for all of the user's jobs
 * @param job the name of the job that it was given for
 * @param sizes what that job asked for, beyond which a user's own reason does not reach
 * @param grantedBy the admin who gave it; empty when it rests on the user's own reason
 */
public record LimitOverride(
        String user,
        String limit,
        String family,
        String job,
        List<MeasuredAmount> sizes,
        String reason,
        String grantedBy,
        Instant at,
        Instant expires) {
    boolean covers(
            Limit wanted,
            LimitAction action,
            String jobFamily,
            List<LimitCondition.Violation> violations,
            Instant now) {
        boolean covered = violations.stream()
                .map(LimitCondition.Violation::asked)
                .allMatch(asked -> asked == null || sizes.stream().anyMatch(size -> size.covers(asked)));
        // A limit that has since been tightened to "refuse" is no longer lifted by a user's own reason.
        return limit.equals(wanted.name())
                && now.isBefore(expires)
                && (family.isEmpty() || family.equals(jobFamily))
                && ((covered && action != LimitAction.REFUSE) || !grantedBy.isEmpty());
    }
}
