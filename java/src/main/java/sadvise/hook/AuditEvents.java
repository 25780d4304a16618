package sadvise.hook;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import sadvise.engine.Decision;
import sadvise.job.Submission;
import sadvise.policy.AuditEvent;
import sadvise.policy.Limit;
import sadvise.policy.LimitCondition;
import sadvise.policy.LimitOverride;
import sadvise.policy.Policy;
import sadvise.policy.Ruling;
import sadvise.sync.AuditJournal;

/** The audit entries and overrides that follow from what limits did to a submission. */
public final class AuditEvents {
    private static final int LONGEST_TEXT = Policy.LONGEST_REASON;

    private AuditEvents() {}

    /**
     * The records of one decision.
     *
     * @param shown whether the user saw the warnings; only then do they count
     */
    public static AuditJournal.Entry of(Decision decision, String reason, boolean shown) {
        Submission submission = decision.advice().jobOnCluster().submission();
        String user = submission.user().name();
        Instant at = submission.at();
        List<AuditEvent> events = new ArrayList<>();
        List<LimitOverride> overrides = new ArrayList<>();
        for (Ruling ruling : decision.rulings()) {
            Limit limit = ruling.limit();
            if (ruling.result().stops() != decision.stops()
                    || (ruling.result() == Ruling.Result.WARNED && !shown && !ruling.isUnenforced())) {
                continue;
            }
            AuditEvent.Kind kind = switch (ruling.result()) {
                case WARNED -> ruling.isUnenforced() ? AuditEvent.Kind.UNENFORCED : AuditEvent.Kind.WARNED;
                case CAPPED -> AuditEvent.Kind.CAPPED;
                case JUSTIFIED, OVERRIDDEN -> AuditEvent.Kind.OVERRIDDEN;
                case NEEDS_REASON, REFUSED -> AuditEvent.Kind.REFUSED;
            };
            String detail = ruling.summary()
                    + (kind == AuditEvent.Kind.CAPPED
                            ? "; set "
                                    + ruling.fixes().stream()
                                            .map(change -> change.option().toString())
                                            .collect(Collectors.joining(" "))
                            : "");
            String why = ruling.result() == Ruling.Result.JUSTIFIED
                    ? bounded(reason)
                    : ruling.result() == Ruling.Result.OVERRIDDEN ? ruling.note() : "";
            events.add(new AuditEvent(
                    at, user, kind, limit.name(), bounded(submission.request().name()), detail, why));
            if (ruling.result() == Ruling.Result.JUSTIFIED) {
                overrides.add(new LimitOverride(
                        user,
                        limit.name(),
                        decision.family(),
                        bounded(submission.request().name()),
                        ruling.violations().stream()
                                .map(LimitCondition.Violation::asked)
                                .filter(Objects::nonNull)
                                .toList(),
                        why,
                        "",
                        at,
                        at.plus(limit.overrideFor())));
            }
        }
        return new AuditJournal.Entry(events, overrides);
    }

    static String bounded(String text) {
        return text.length() <= LONGEST_TEXT ? text : text.substring(0, LONGEST_TEXT);
    }
}
