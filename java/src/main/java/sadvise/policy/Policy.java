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
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import sadvise.cluster.EffectiveRequest;
import sadvise.history.JobSize;
import sadvise.job.Change;
import sadvise.job.Durations;
import sadvise.job.Plural;
import sadvise.job.Request;
import sadvise.rule.JobOnCluster;

/** A site's soft limits. */
public record Policy(List<Limit> limits, ZoneId zone) {
    public static final Policy NONE = new Policy(List.of(), ZoneOffset.UTC);

    /** A reason shorter than this is not one. */
    public static final int SHORTEST_REASON = 5;

    /** A longer reason is cut to this. */
    public static final int LONGEST_REASON = 500;

    /**
     * What the user brings to a ruling.
     *
     * @param family the kind of job, which overrides are given for
     * @param canChange whether the submitting command lets options be set
     * @param knowsHistory whether the user's past runs were in reach
     * @param standing asked for only when a limit is passed; it gives null when the record cannot be read
     */
    public record UserContext(
            String family,
            String reason,
            boolean canChange,
            boolean knowsHistory,
            Supplier<@Nullable UserLimitRecord> limitRecord) {}

    /** The limits that can be judged without knowing a user's default account and QOS. */
    public Policy withoutAssociations() {
        return new Policy(
                limits.stream()
                        .filter(limit -> limit.exempt().accounts().isEmpty()
                                && limit.exempt().qos().isEmpty())
                        .toList(),
                zone);
    }

    /** The same limits, in force at any date. */
    public Policy undated() {
        return new Policy(
                limits.stream()
                        .map(limit -> new Limit(
                                limit.name(),
                                limit.appliesTo(),
                                limit.exempt(),
                                limit.conditions(),
                                limit.action(),
                                limit.escalation(),
                                limit.overrideFor(),
                                limit.message(),
                                limit.link(),
                                null,
                                null))
                        .toList(),
                zone);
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

    /** A ruling for each limit that the job passes. */
    public List<Ruling> evaluate(LimitInputs facts, UserContext circumstances) {
        Instant now = facts.job().submission().at();
        List<Ruling> rulings = new ArrayList<>();
        UserLimitRecord standing = null;
        for (Limit limit : limits) {
            List<LimitCondition.Violation> excesses = limit.covers(facts.job(), LocalDate.ofInstant(now, zone))
                    ? limit.conditions().stream()
                            .flatMap(bound -> bound.check(facts).stream())
                            .toList()
                    : List.of();
            if (!excesses.isEmpty()) {
                standing = rulings.isEmpty() ? circumstances.limitRecord().get() : standing;
                rulings.add(
                        standing == null
                                ? rulingWithoutRecord(limit, excesses, circumstances)
                                : ruling(limit, excesses, facts, circumstances, standing));
            }
        }
        return rulings;
    }

    /** The changes that rulings make to a job: of two caps on one option, the tighter. */
    public static List<Change> caps(List<Ruling> rulings, JobOnCluster job) {
        Map<Class<? extends Change>, Change> tightest = new LinkedHashMap<>();
        for (Ruling ruling : rulings) {
            for (Change change : ruling.result() == Ruling.Result.CAPPED ? ruling.fixes() : List.<Change>of()) {
                tightest.merge(
                        change.getClass(),
                        change,
                        (a, b) -> job.effective().comparableSize(b)
                                        < job.effective().comparableSize(a)
                                ? b
                                : a);
            }
        }
        return List.copyOf(tightest.values());
    }

    /** The user may hold an override, and a fault of ours must not stop or shrink their job. */
    private static Ruling rulingWithoutRecord(
            Limit limit, List<LimitCondition.Violation> excesses, UserContext circumstances) {
        if (limit.action() == LimitAction.WARN) {
            return new Ruling(limit, excesses, Ruling.Result.WARNED, "");
        }
        return limit.action() != LimitAction.REFUSE && circumstances.reason().length() >= SHORTEST_REASON
                ? new Ruling(limit, excesses, Ruling.Result.JUSTIFIED, "")
                : new Ruling(
                        limit,
                        excesses,
                        Ruling.Result.WARNED,
                        "Overrides cannot be read just now, so this job goes in as it is.");
    }

    private static Ruling ruling(
            Limit limit,
            List<LimitCondition.Violation> excesses,
            LimitInputs facts,
            UserContext circumstances,
            UserLimitRecord standing) {
        Instant now = facts.job().submission().at();
        LimitAction action = limit.action();
        String note = "";
        Limit.Escalation escalation = limit.escalation();
        if (escalation != null) {
            int warned = standing.warningsSince(limit, now.minus(escalation.within()));
            String period = escalation.within().toDays() > 0
                    ? Plural.of(escalation.within().toDays(), "day")
                    : Durations.format(escalation.within());
            action = warned >= escalation.after() ? escalation.to() : action;
            note = warned >= escalation.after()
                    ? "You have had " + Plural.of(warned, "warning") + " of this within " + period + "."
                    : "This is warning " + (warned + 1) + " of " + escalation.after() + " within " + period
                            + "; after that, " + consequence(escalation.to()) + ".";
        }
        for (LimitOverride waiver : standing.overrides()) {
            if (waiver.covers(limit, action, circumstances.family(), excesses, now)) {
                return new Ruling(limit, excesses, Ruling.Result.WAIVED, waiver.reason());
            }
        }
        if (action == LimitAction.WARN || action == LimitAction.REFUSE) {
            return new Ruling(
                    limit, excesses, action == LimitAction.WARN ? Ruling.Result.WARNED : Ruling.Result.REFUSED, note);
        }
        if (circumstances.reason().length() >= SHORTEST_REASON) {
            return new Ruling(limit, excesses, Ruling.Result.JUSTIFIED, "");
        }
        if (!circumstances.knowsHistory()) {
            // Neither what the job needs is known, nor whether it is like one that has an override.
            return new Ruling(limit, excesses, Ruling.Result.WARNED, "");
        }
        if (action == LimitAction.CAP) {
            Optional<String> obstacle = whyNotCap(excesses, facts, circumstances);
            if (obstacle.isEmpty()) {
                return new Ruling(limit, excesses, Ruling.Result.CAPPED, note);
            }
            note = (note + " " + obstacle.get()).strip();
        }
        return new Ruling(
                limit,
                excesses,
                Ruling.Result.NEEDS_REASON,
                circumstances.reason().isEmpty()
                        ? note
                        : (note + " A reason needs at least " + SHORTEST_REASON + " characters.").strip());
    }

    private static Optional<String> whyNotCap(
            List<LimitCondition.Violation> excesses, LimitInputs facts, UserContext circumstances) {
        Request capped = facts.job().request();
        for (LimitCondition.Violation excess : excesses) {
            if (!circumstances.canChange()
                    || excess.fixes().isEmpty()
                    || !excess.fixes().stream().allMatch(Change::isSettable)) {
                return Optional.of("This cannot be lowered for you.");
            }
            capped = capped.with(excess.fixes());
        }
        JobSize before = JobSize.of(facts.job().effective());
        JobSize after = JobSize.of(EffectiveRequest.of(capped, facts.job().cluster()));
        for (LimitMeasure measure : List.of(LimitMeasure.MEMORY, LimitMeasure.TIME, LimitMeasure.CPUS)) {
            long needed = measure.of(facts.floor());
            long given = measure.of(after);
            // A peak or a run time that equals the limit would be killed; CPUs that equal the need will do.
            if (given != measure.of(before)
                    && given > 0
                    && (measure == LimitMeasure.CPUS ? given < needed : given <= needed)) {
                return Optional.of("It was not lowered, because similar runs needed " + measure.describe(needed) + ".");
            }
        }
        return Optional.empty();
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
