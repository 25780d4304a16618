package sadvise.policy;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Instant;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Permission for a user to exceed one limit for a time.
 *
 * @param user whose jobs it covers, or {@code account:NAME} for all jobs of an account
 * @param family the kind of job that it is for; empty for all of the user's jobs
 * @param job the name of the job that it was given for
 * @param sizes the most that it allows: what that job asked for, or what an admin chose. A grant with none has no bound.
 * @param grantedBy the admin who gave it; empty when it rests on the user's own reason
 */
@RecordBuilder
public record LimitOverride(
        String user,
        String limit,
        String family,
        String job,
        List<MeasuredAmount> sizes,
        String reason,
        String grantedBy,
        Instant at,
        Instant expires)
        implements LimitOverrideBuilder.With {
    /** What comes before an account's name, in the place of a user's. No Unix name has a colon. */
    public static final String ACCOUNT_PREFIX = "account:";

    public boolean isGrant() {
        return !grantedBy.isEmpty();
    }

    /** The account that it was granted to, in lower case; null when it is a user's. */
    public @Nullable String account() {
        return user.startsWith(ACCOUNT_PREFIX) ? user.substring(ACCOUNT_PREFIX.length()) : null;
    }

    public String describeSizes() {
        return sizes.stream().map(MeasuredAmount::describe).collect(Collectors.joining(" and "));
    }

    boolean isFor(Limit wanted, String jobAccount, String jobFamily, Instant now) {
        return limit.equals(wanted.name())
                && now.isBefore(expires)
                && (account() == null || jobAccount.equalsIgnoreCase(account()))
                && (family.isEmpty() || family.equals(jobFamily));
    }

    boolean covers(LimitAction action, List<LimitCondition.Violation> violations) {
        // A bounded grant lifts only what it names.
        boolean withinSizes = violations.stream()
                .map(LimitCondition.Violation::asked)
                .allMatch(asked -> asked == null ? !isGrant() : sizes.stream().anyMatch(size -> size.covers(asked)));
        // A limit that has since been tightened to "refuse" is no longer lifted by a user's own reason.
        return isGrant() ? sizes.isEmpty() || withinSizes : withinSizes && action != LimitAction.REFUSE;
    }
}
