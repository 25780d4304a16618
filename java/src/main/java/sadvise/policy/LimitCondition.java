package sadvise.policy;

import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import sadvise.history.JobSize;
import sadvise.job.Change;
import sadvise.job.Memory;
import sadvise.job.Request;
import sadvise.job.Rounding;
import sadvise.rule.FindingTopic;
import sadvise.rule.Severity;

/** One condition of a limit. */
public sealed interface LimitCondition {
    /** The ways in which a job violates this condition. */
    List<Violation> check(LimitInputs inputs);

    /**
     * One way in which a job violates a condition.
     *
     * @param fixes the options that would satisfy it; empty when no single change does
     * @param asked null when the condition is a rule
     */
    record Violation(
            FindingTopic topic,
            String message,
            List<Change> fixes,
            @Nullable MeasuredAmount asked) {}

    /** A ceiling on a figure of the request. */
    record Maximum(LimitMeasure measure, long amount) implements LimitCondition {
        @Override
        public List<Violation> check(LimitInputs inputs) {
            return over(measure, amount, "the limit of " + measure.describe(amount), inputs);
        }
    }

    /** A ceiling on a figure as a multiple of what similar runs needed. */
    record MaxRatio(LimitMeasure measure, double times) implements LimitCondition {
        /** Below these a ratio says nothing: a job of seconds cannot be asked to request seconds. */
        private static final JobSize LEAST = new JobSize(Memory.ofGib(1), Duration.ofMinutes(15), 1);

        @Override
        public List<Violation> check(LimitInputs inputs) {
            long needed = measure.of(inputs.measured());
            if (needed == 0) {
                return List.of();
            }
            long most = Math.max(measure.of(LEAST), (long) Math.ceil(needed * times));
            long round = switch (measure) {
                case MEMORY -> Rounding.up(Memory.ofMib(most)).mib();
                case TIME -> Rounding.up(Duration.ofMinutes(most)).toMinutes();
                default -> most;
            };
            String multiple = times == Math.rint(times) ? Long.toString((long) times) : Double.toString(times);
            return over(
                    measure,
                    round,
                    multiple + " times the " + measure.describe(needed) + " that similar runs needed",
                    inputs);
        }
    }

    /** Forbids any warning or error of some rules. */
    record NoFindings(Set<String> rules) implements LimitCondition {
        @Override
        public List<Violation> check(LimitInputs inputs) {
            return inputs.findings().stream()
                    .filter(finding -> finding.severity() != Severity.NOTE && rules.contains(finding.rule()))
                    .map(finding -> new Violation(finding.topic(), finding.message(), finding.suggest(), null))
                    .toList();
        }
    }

    private static List<Violation> over(LimitMeasure measure, long most, String what, LimitInputs inputs) {
        long asked = measure.of(inputs.job());
        if (asked <= most) {
            return List.of();
        }
        Request request = inputs.job().request();
        boolean byDefault = (measure == LimitMeasure.MEMORY && request.memory() == null)
                || (measure == LimitMeasure.TIME && request.time() == null);
        Change fix = measure.within(most, inputs.job());
        return List.of(new Violation(
                measure.topic(),
                (byDefault ? "the default of " : "") + measure.describe(asked)
                        + (measure == LimitMeasure.CPUS && request.exclusive() ? ", which --exclusive takes," : "")
                        + " is over " + what,
                fix == null ? List.of() : List.of(fix),
                new MeasuredAmount(measure, asked)));
    }
}
