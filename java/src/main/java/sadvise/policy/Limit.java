package sadvise.policy;

import java.time.Duration;
import java.time.LocalDate;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One soft limit of a site.
 *
 * @param overrideFor how long a reason holds for similar jobs
 * @param from its first day, in the site's time zone
 * @param until its last day
 */
public record Limit(
        String name,
        JobSelector appliesTo,
        JobSelector exempt,
        List<LimitCondition> conditions,
        LimitAction action,
        @Nullable Escalation escalation,
        Duration overrideFor,
        String message,
        String link,
        @Nullable LocalDate from,
        @Nullable LocalDate until) {

    /** The action that takes over once a user has been shown so many warnings within a period. */
    public record Escalation(int after, Duration within, LimitAction to) {}

    /** The ways in which a job exceeds this limit; none if it is not in force for that job on that day. */
    List<LimitCondition.Violation> violations(LimitInputs inputs, LocalDate today) {
        boolean inForce = (from == null || !today.isBefore(from))
                && (until == null || !today.isAfter(until))
                && appliesTo.matchesAll(inputs.job())
                && !exempt.matchesAny(inputs.job());
        return inForce
                ? conditions.stream()
                        .flatMap(each -> each.check(inputs).stream())
                        .toList()
                : List.of();
    }

    Limit undated() {
        return new Limit(
                name, appliesTo, exempt, conditions, action, escalation, overrideFor, message, link, null, null);
    }

    /** Whether evaluating it needs the user's history. */
    public boolean needsHistory() {
        return conditions.stream().anyMatch(condition -> !(condition instanceof LimitCondition.Maximum));
    }
}
