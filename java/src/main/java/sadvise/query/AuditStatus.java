package sadvise.query;

import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * How far the audit log can be relied on.
 *
 * @param unenforced the entries of that kind that this service has added
 * @param checkProblem why accepted jobs could not be checked against the limits; empty when they could
 * @param storeLostAt when the store was last found damaged or emptied
 */
public record AuditStatus(
        long unenforced, String checkProblem, @Nullable Instant storeLostAt) {
    private static final Duration LOSS_REPORTED_FOR = Duration.ofDays(1);

    public boolean storeWasJustLost(Instant now) {
        return storeLostAt != null && storeLostAt.plus(LOSS_REPORTED_FOR).isAfter(now);
    }

    public boolean isFailing(Instant now) {
        return !checkProblem.isEmpty() || storeWasJustLost(now);
    }
}
