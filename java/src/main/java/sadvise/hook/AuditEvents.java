package sadvise.hook;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import sadvise.engine.Decision;
import sadvise.job.Change;
import sadvise.job.Submission;
import sadvise.policy.AuditEvent;
import sadvise.policy.Limit;
import sadvise.policy.LimitCondition;
import sadvise.policy.LimitOverride;
import sadvise.policy.MeasuredAmount;
import sadvise.policy.Policy;
import sadvise.policy.Ruling;
import sadvise.store.AuditTables;
import sadvise.store.Store;
import sadvise.sync.AuditJournal;

/** The audit entries and overrides that follow from what limits did to a submission. */
public final class AuditEvents {

    private AuditEvents() {}

    /** Notes that a job went in before the limits that go by history had judged it, so that they do so later. */
    static Optional<Store.Write> unchecked(Submission submission, Policy policy) {
        AuditEvent event = AuditEvent.withoutJob(
                        submission.at(), submission.user().name(), AuditEvent.Kind.UNCHECKED, "", "", "")
                .withJob(AuditEvent.bounded(submission.request().name()));
        return policy.limits().stream().anyMatch(Limit::needsHistory)
                ? Optional.of(AuditTables.add(event))
                : Optional.empty();
    }

    /**
     * The records of one decision.
     *
     * @param shown whether the user saw the warnings; only then do they count
     */
    public static AuditJournal.Entry of(Decision decision, String reason, boolean shown) {
        Submission submission = decision.advice().jobOnCluster().submission();
        String user = submission.user().name();
        Instant at = submission.at();
        String name = AuditEvent.bounded(submission.request().name());
        List<AuditEvent> events = new ArrayList<>();
        List<LimitOverride> overrides = new ArrayList<>();
        for (Ruling ruling : decision.rulings()) {
            Limit limit = ruling.limit();
            if (ruling.result().stops() != decision.stops()) {
                continue;
            }
            AuditEvent.Kind kind = switch (ruling.result()) {
                case WARNED ->
                    ruling.isUnenforced()
                            ? AuditEvent.Kind.UNENFORCED
                            : shown ? AuditEvent.Kind.WARNED : AuditEvent.Kind.UNSHOWN;
                case CAPPED -> AuditEvent.Kind.CAPPED;
                case JUSTIFIED, OVERRIDDEN -> AuditEvent.Kind.OVERRIDDEN;
                case NEEDS_REASON, REFUSED -> AuditEvent.Kind.REFUSED;
            };
            String detail = ruling.summary()
                    + (kind == AuditEvent.Kind.CAPPED ? "; set " + Change.options(ruling.fixes()) : "");
            String why = ruling.result() == Ruling.Result.JUSTIFIED
                    ? AuditEvent.bounded(reason)
                    : ruling.result() == Ruling.Result.OVERRIDDEN ? ruling.note() : "";
            List<MeasuredAmount> sizes = ruling.violations().stream()
                    .map(LimitCondition.Violation::asked)
                    .filter(Objects::nonNull)
                    .toList();
            events.add(new AuditEvent(
                    at,
                    user,
                    kind,
                    limit.name(),
                    name,
                    detail,
                    why,
                    "",
                    submission.user().accountFor(submission.request()),
                    String.join(
                            ",", decision.advice().jobOnCluster().cluster().partitionNamesFor(submission.request())),
                    sizes));
            if (ruling.result() == Ruling.Result.JUSTIFIED) {
                overrides.add(new LimitOverride(
                        user, limit.name(), decision.family(), name, sizes, why, "", at, at.plus(limit.overrideFor())));
            }
        }
        return new AuditJournal.Entry(events, overrides, false);
    }

    /** Those of an entry's events that are untrue if the job went in without its verdict. */
    static List<AuditEvent> needingDelivery(AuditJournal.Entry entry) {
        return entry.events().stream()
                .filter(event ->
                        event.kind() != AuditEvent.Kind.OVERRIDDEN && event.kind() != AuditEvent.Kind.UNENFORCED)
                .toList();
    }
}
