package sadvise.audit;

import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import sadvise.policy.AuditEvent;
import sadvise.policy.Limit;
import sadvise.policy.LimitCondition;
import sadvise.policy.MeasuredAmount;
import sadvise.rule.FindingTopic;
import sadvise.scheduler.slurm.AcceptedJob.Figures;

/**
 * How a job that Slurm accepted exceeds one limit.
 *
 *
 * @param override the reason of an override that covers the job; null when none does
 */
record JobExcess(
        Limit limit,
        Figures figures,
        List<LimitCondition.Violation> violations,
        @Nullable String override) {

    List<MeasuredAmount> sizes() {
        return violations.stream()
                .map(LimitCondition.Violation::asked)
                .filter(Objects::nonNull)
                .toList();
    }

    /** Whether a ruling on a job of these sizes accounts for this excess. */
    boolean isWithin(List<MeasuredAmount> allowed) {
        return sizes().stream().allMatch(size -> covers(allowed, size));
    }

    static boolean covers(List<MeasuredAmount> allowed, MeasuredAmount size) {
        return allowed.stream().anyMatch(each -> each.measure() == size.measure() && each.amount() >= size.amount());
    }

    /** Whether an entry let a job at least this large past the limit. */
    boolean isRuledOnBy(AuditEvent entry) {
        return entry.kind().letsJobExceed() && entry.limit().equals(limit.name()) && isWithin(entry.sizes());
    }

    /** The same without the time limit; empty if that is all of it. */
    Optional<JobExcess> apartFromTime() {
        List<LimitCondition.Violation> others = violations.stream()
                .filter(violation -> violation.topic() != FindingTopic.TIME)
                .toList();
        return others.isEmpty() ? Optional.empty() : Optional.of(new JobExcess(limit, figures, others, override));
    }

    String summary() {
        return violations.stream().map(LimitCondition.Violation::message).collect(Collectors.joining("; "));
    }
}
