package sadvise.policy;

import java.time.Instant;

/**
 * An override: leave for a user to pass one limit for a time.
 *
 * @param family the kind of job that it is for; empty for all of the user's jobs
 * @param grantedBy the admin who gave it; empty when it rests on the user's own reason
 */
public record Waiver(
        String user, String limit, String family, String reason, String grantedBy, Instant at, Instant expires) {
    boolean lifts(Limit wanted, Action action, String jobFamily, Instant now) {
        // A limit that has since been tightened to "refuse" is no longer lifted by a user's own word.
        return limit.equals(wanted.name())
                && now.isBefore(expires)
                && (family.isEmpty() || family.equals(jobFamily))
                && (action != Action.REFUSE || !grantedBy.isEmpty());
    }
}
