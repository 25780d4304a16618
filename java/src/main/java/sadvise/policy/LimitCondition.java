package sadvise.policy;

import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import sadvise.cluster.NodeGroup;
import sadvise.history.ResourceAmounts;
import sadvise.job.Change;
import sadvise.job.Memory;
import sadvise.job.Plural;
import sadvise.job.Rounding;
import sadvise.job.User;
import sadvise.rule.FindingTopic;
import sadvise.rule.JobOnCluster;
import sadvise.rule.Severity;

/** One condition of a limit. */
public sealed interface LimitCondition {
    /** The ways in which a job violates this condition. */
    List<Violation> check(CoveredJob job);

    /**
     * One way in which a job violates a condition.
     *
     * @param fixes the options that would satisfy it; empty when no single change does
     * @param asked null when the condition is not about having too much
     */
    record Violation(
            FindingTopic topic,
            String message,
            List<Change> fixes,
            @Nullable MeasuredAmount asked) {
        public Violation withFixes(List<Change> others) {
            return new Violation(topic, message, others, asked);
        }
    }

    /** A ceiling on a figure of the request. */
    record Maximum(LimitMeasure measure, long amount) implements LimitCondition {
        @Override
        public List<Violation> check(CoveredJob job) {
            return job.over(
                    measure, amount, job.earlierSum(measure), "is over the limit of " + measure.describe(amount));
        }
    }

    /** The fewest GPUs that a job must ask for. It has no fix: a job that needs none belongs on other nodes. */
    record MinGpus(int count) implements LimitCondition {
        @Override
        public List<Violation> check(CoveredJob job) {
            long asked = job.partitions().stream()
                    .mapToLong(each -> each.figures().gpusAsked())
                    .min()
                    .orElseThrow();
            String message = "it asks for " + (asked == 0 ? "no GPU" : Plural.of(asked, "GPU"))
                    + ", and must ask for at least " + count;
            return asked >= count ? List.of() : List.of(new Violation(FindingTopic.GPUS, message, List.of(), null));
        }
    }

    /** A ceiling on a figure as a multiple of what similar runs needed. */
    record MaxRatio(LimitMeasure measure, double times) implements LimitCondition {
        /** Below these a ratio says nothing: a job of seconds cannot be asked to request seconds. */
        private static final ResourceAmounts LEAST = new ResourceAmounts(Memory.ofGib(1), Duration.ofMinutes(15), 1);

        @Override
        public List<Violation> check(CoveredJob job) {
            return measure.of(job.inputs().measured()) == 0
                    ? List.of()
                    : job.over(measure, most(job), 0, "is over " + describe(job));
        }

        private long most(CoveredJob job) {
            long most = Math.max(
                    measure.of(LEAST), (long) Math.ceil(measure.of(job.inputs().measured()) * times));
            return switch (measure) {
                case MEMORY -> Rounding.up(Memory.ofMib(most)).mib();
                case TIME -> Rounding.up(Duration.ofMinutes(most)).toMinutes();
                // No job can hold less than one core.
                case CPUS ->
                    Math.max(
                            most,
                            job.inputs().job().cluster().nodes().stream()
                                    .mapToInt(NodeGroup::threadsPerCore)
                                    .max()
                                    .orElse(1));
                default -> most;
            };
        }

        private String describe(CoveredJob job) {
            return number(times) + " times the "
                    + measure.describe(measure.of(job.inputs().measured())) + " that similar runs needed";
        }
    }

    /**
     * A ceiling on what a user's ended runs left unused over a period. A user who is over it can still submit a job that
     * is small, or that similar runs show to use half of what it asks for.
     */
    record MaxUnused(UnusedHours hours, double most, Duration within) implements LimitCondition {
        @Override
        public List<Violation> check(CoveredJob job) {
            JobOnCluster asked = job.inputs().job();
            User user = asked.submission().user();
            double unused = job
                    .inputs()
                    .runsEndedAfter()
                    .apply(asked.submission().at().minus(within))
                    .stream()
                    .filter(run ->
                            job.limit().covers(new JobSelector.Place(user, run.account(), run.partition(), run.qos())))
                    .mapToDouble(run -> hours.of(run, asked.cluster().accounting()))
                    .sum();
            if (unused <= most) {
                return List.of();
            }
            MaxRatio fit = new MaxRatio(hours.measure(), 2);
            boolean known = hours.measure().of(job.inputs().measured()) > 0;
            String verdict = (known ? "is over " + fit.describe(job) : "is not known to be needed")
                    + ", and your jobs left " + number(unused) + " " + hours + "-hours unused within "
                    + Policy.period(within) + ", where the limit is " + number(most);
            return job.over(hours.measure(), fit.most(job), 0, verdict).stream()
                    .map(violation -> known ? violation : violation.withFixes(List.of()))
                    .toList();
        }
    }

    /** Forbids any warning or error of some rules. */
    record NoFindings(Set<String> rules) implements LimitCondition {
        @Override
        public List<Violation> check(CoveredJob job) {
            return job.inputs().findings().stream()
                    .filter(finding -> finding.severity() != Severity.NOTE && rules.contains(finding.rule()))
                    .map(finding -> new Violation(finding.topic(), finding.message(), finding.suggest(), null))
                    .toList();
        }
    }

    /** In whole units from 100 up, and to three figures below that. */
    private static String number(double value) {
        return value >= 100
                ? Long.toString(Math.round(value))
                : BigDecimal.valueOf(value)
                        .round(new MathContext(3))
                        .stripTrailingZeros()
                        .toPlainString();
    }
}
