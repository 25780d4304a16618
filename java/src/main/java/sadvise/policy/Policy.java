package sadvise.policy;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BinaryOperator;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import sadvise.job.Change;
import sadvise.job.Durations;
import sadvise.job.Plural;
import sadvise.job.Submission;
import sadvise.policy.LimitCondition.Violation;
import sadvise.policy.Ruling.Result;
import sadvise.rule.JobOnCluster;

/** A site's soft limits. */
public record Policy(List<Limit> limits, ZoneId zone) {
    public static final Policy NONE = new Policy(List.of(), ZoneOffset.UTC);

    /** A reason shorter than this is not one. */
    public static final int SHORTEST_REASON = 5;

    /** A longer reason is cut to this. */
    public static final int LONGEST_REASON = 500;

    /** Why a cap asks for a reason, where no option that can be set would satisfy the limits. */
    public static final String CANNOT_CAP = "This cannot be lowered for you.";

    /**
     * What is known of the user and the submission when limits are evaluated.
     *
     * @param family the kind of job, which overrides are given for
     * @param canChange whether the submitting command lets options be set
     * @param knowsHistory whether the user's past runs could be read
     * @param limitRecord asked for only when a limit is exceeded; it gives null when the record cannot be read
     */
    public record UserContext(
            String family,
            String reason,
            boolean canChange,
            boolean knowsHistory,
            Supplier<@Nullable UserLimitRecord> limitRecord) {}

    /** The limits that can be evaluated without knowing a user's default account and QOS. */
    public Policy withoutAssociations() {
        return new Policy(
                limits.stream()
                        .filter(limit -> !limit.exempt().needsAssociations())
                        .toList(),
                zone);
    }

    /** The same limits, in force at any date. */
    public Policy undated() {
        return new Policy(limits.stream().map(Limit::undated).toList(), zone);
    }

    /** The longest period over which warnings are counted. */
    public Duration longestEscalationWindow() {
        return limits.stream()
                .map(Limit::escalation)
                .filter(Objects::nonNull)
                .map(Limit.Escalation::within)
                .max(Comparator.naturalOrder())
                .orElse(Duration.ZERO);
    }

    /** A ruling for each limit that the job exceeds. */
    public List<Ruling> evaluate(LimitInputs inputs, UserContext user) {
        Instant now = inputs.job().submission().at();
        List<Ruling> rulings = new ArrayList<>();
        UserLimitRecord limitRecord = null;
        for (Limit limit : limits) {
            List<Violation> violations = limit.violations(inputs, LocalDate.ofInstant(now, zone));
            if (!violations.isEmpty()) {
                limitRecord = rulings.isEmpty() ? user.limitRecord().get() : limitRecord;
                rulings.add(
                        limitRecord == null
                                ? rulingWithoutRecord(limit, violations, user)
                                : ruling(limit, violations, inputs, user, limitRecord));
            }
        }
        return rulings;
    }

    /** The changes that rulings make to a job: of two caps on one option, the tighter. */
    public static List<Change> caps(List<Ruling> rulings, JobOnCluster job) {
        Map<Class<? extends Change>, Change> tightest = new LinkedHashMap<>();
        BinaryOperator<Change> tighter =
                BinaryOperator.minBy(Comparator.comparingLong(job.effective()::comparableSize));
        rulings.stream()
                .filter(ruling -> ruling.result() == Result.CAPPED)
                .flatMap(ruling -> ruling.fixes().stream())
                .forEach(change -> tightest.merge(change.getClass(), change, tighter));
        return List.copyOf(tightest.values());
    }

    /** The user may hold an override, and a fault of ours must not stop or shrink their job. */
    private static Ruling rulingWithoutRecord(Limit limit, List<Violation> violations, UserContext user) {
        if (limit.action() == LimitAction.WARN) {
            return new Ruling(limit, violations, Result.WARNED, "");
        }
        if (limit.action() != LimitAction.REFUSE && user.reason().length() >= SHORTEST_REASON) {
            return new Ruling(limit, violations, Result.JUSTIFIED, "");
        }
        String note = "Overrides cannot be read just now, so this job goes in as it is.";
        return new Ruling(limit, violations, Result.WARNED, note);
    }

    private static Ruling ruling(
            Limit limit,
            List<Violation> violations,
            LimitInputs inputs,
            UserContext user,
            UserLimitRecord limitRecord) {
        Instant now = inputs.job().submission().at();
        LimitAction action = limit.action();
        String note = "";
        Limit.Escalation escalation = limit.escalation();
        if (escalation != null) {
            int warned = limitRecord.warningsSince(limit, now.minus(escalation.within()));
            String period = period(escalation.within());
            action = warned >= escalation.after() ? escalation.to() : action;
            note = warned >= escalation.after()
                    ? "You have had " + Plural.of(warned, "warning") + " of this within " + period + "."
                    : "This is warning " + (warned + 1) + " of " + escalation.after() + " within " + period
                            + "; after that, " + consequence(escalation.to()) + ".";
        }
        Submission submission = inputs.job().submission();
        String account = submission.user().accountFor(submission.request());
        List<LimitOverride> held = limitRecord.overrides().stream()
                .filter(override -> override.isFor(limit, account, user.family(), now))
                .toList();
        for (LimitOverride override : held) {
            if (override.covers(action, violations)) {
                return new Ruling(limit, violations, Result.OVERRIDDEN, override.reason());
            }
        }
        for (LimitOverride override : held) {
            if (override.isGrant()) {
                note = (note + " An admin's grant allows up to " + override.describeSizes() + ".").strip();
            }
        }
        if (action == LimitAction.WARN || action == LimitAction.REFUSE) {
            return new Ruling(limit, violations, action == LimitAction.WARN ? Result.WARNED : Result.REFUSED, note);
        }
        if (user.reason().length() >= SHORTEST_REASON) {
            return new Ruling(limit, violations, Result.JUSTIFIED, "");
        }
        if (!user.knowsHistory()) {
            // Neither what the job needs is known, nor whether it is similar to one that has an override.
            return new Ruling(limit, violations, Result.WARNED, "");
        }
        if (action == LimitAction.CAP) {
            Optional<String> whyNot = whyNotCap(violations, inputs, user);
            if (whyNot.isEmpty()) {
                return new Ruling(limit, violations, Result.CAPPED, note);
            }
            note = (note + " " + whyNot.get()).strip();
        }
        if (!user.reason().isEmpty()) {
            note = (note + " A reason needs at least " + SHORTEST_REASON + " characters.").strip();
        }
        return new Ruling(limit, violations, Result.NEEDS_REASON, note);
    }

    private static Optional<String> whyNotCap(List<Violation> violations, LimitInputs inputs, UserContext user) {
        boolean settable = user.canChange()
                && violations.stream()
                        .allMatch(each ->
                                !each.fixes().isEmpty() && each.fixes().stream().allMatch(Change::isSettable));
        if (!settable) {
            return Optional.of(CANNOT_CAP);
        }
        return inputs.needAbove(violations.stream()
                        .flatMap(each -> each.fixes().stream())
                        .toList())
                .map(need -> "It was not lowered, because similar runs needed " + need.describe() + ".");
    }

    static String period(Duration length) {
        return length.toDays() > 0 ? Plural.of(length.toDays(), "day") : Durations.format(length);
    }

    private static String consequence(LimitAction action) {
        return switch (action) {
            case WARN -> "it is warned of";
            case CAP -> "the request is lowered";
            case JUSTIFY -> "it needs a reason";
            case REFUSE -> "it is refused";
        };
    }
}
