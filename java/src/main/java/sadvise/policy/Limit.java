package sadvise.policy;

import java.time.Duration;
import java.time.LocalDate;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sadvise.job.Request;
import sadvise.job.User;
import sadvise.rule.JobOnCluster;

/**
 * One soft limit of a site.
 *
 * @param kind the only kind of job that it covers; null for both
 * @param overrideFor how long a reason holds for similar jobs
 * @param from its first day, in the site's time zone
 * @param until its last day
 */
public record Limit(
        String name,
        JobSelector appliesTo,
        JobSelector exempt,
        @Nullable SubmitKind kind,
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
                && (kind == null || kind == inputs.kind());
        List<JobInPartition> covered = inForce ? covered(inputs.job().request(), inputs.job()) : List.of();
        if (covered.isEmpty()) {
            return List.of();
        }
        CoveredJob job = new CoveredJob(
                this,
                inputs,
                covered,
                inputs.earlierComponents().stream()
                        .map(request -> covered(request, inputs.job()))
                        .toList());
        return conditions.stream().flatMap(each -> each.check(job).stream()).toList();
    }

    /** A job that names several partitions is judged in each one that the limit covers. */
    private List<JobInPartition> covered(Request request, JobOnCluster job) {
        User user = job.submission().user();
        List<String> named = job.cluster().partitionNamesFor(request);
        return (named.isEmpty() ? Stream.of("") : named.stream().distinct())
                .filter(partition ->
                        covers(new JobSelector.Place(user, user.accountFor(request), partition, user.qosFor(request))))
                .map(partition -> JobInPartition.of(request, partition, user, job.cluster()))
                .toList();
    }

    boolean covers(JobSelector.Place place) {
        return appliesTo.matchesAll(place) && !exempt.matchesAny(place);
    }

    Limit undated() {
        return new Limit(
                name, appliesTo, exempt, kind, conditions, action, escalation, overrideFor, message, link, null, null);
    }

    /** Whether evaluating it needs the user's history. */
    public boolean needsHistory() {
        return conditions.stream()
                .anyMatch(each -> !(each instanceof LimitCondition.Maximum || each instanceof LimitCondition.MinGpus));
    }

    /** Whether a job can exceed it by having too much of this. */
    public boolean bounds(LimitMeasure measure) {
        return conditions.stream()
                .anyMatch(each -> (each instanceof LimitCondition.Maximum most && most.measure() == measure)
                        || (each instanceof LimitCondition.MaxRatio ratio && ratio.measure() == measure)
                        || (each instanceof LimitCondition.MaxUnused unused
                                && unused.hours().measure() == measure));
    }
}
