package sadvise.policy;

import java.time.Duration;
import java.time.LocalDate;
import java.util.List;
import org.jspecify.annotations.Nullable;
import sadvise.rule.JobOnCluster;

/**
 * One soft limit of a site.
 *
 * @param overrideFor how long a reason holds for like jobs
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

    /** Whether the limit is in force for a job. */
    boolean covers(JobOnCluster job, LocalDate today) {
        return (from == null || !today.isBefore(from))
                && (until == null || !today.isAfter(until))
                && appliesTo.matchesAll(job)
                && !exempt.matchesAny(job);
    }

    /** Whether judging it takes the user's history. */
    public boolean needsHistory() {
        return conditions.stream().anyMatch(bound -> !(bound instanceof LimitCondition.Maximum));
    }
}
