package sadvise.policy;

import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import sadvise.job.Request;
import sadvise.policy.LimitCondition.Violation;
import sadvise.rule.FindingTopic;

/**
 * A job that a limit covers.
 *
 * @param partitions the job in each of its partitions that the limit covers; at least one
 * @param earlier the same for each earlier component of a heterogeneous job, where there may be none
 */
public record CoveredJob(
        Limit limit, LimitInputs inputs, List<JobInPartition> partitions, List<List<JobInPartition>> earlier) {

    /** What the earlier components add to a figure. */
    long earlierSum(LimitMeasure measure) {
        return !measure.isSummed()
                ? 0
                : earlier.stream()
                        .mapToLong(component -> component.stream()
                                .mapToLong(each -> measure.of(each.figures()))
                                .max()
                                .orElse(0))
                        .sum();
    }

    /**
     * The violation, if the job has more than an amount in any partition.
     *
     * @param besides what counts against the amount besides the job itself
     * @param verdict the words that follow the job's figure
     */
    List<Violation> over(LimitMeasure measure, long most, long besides, String verdict) {
        JobInPartition worst =
                Collections.max(partitions, Comparator.comparingLong(each -> measure.of(each.figures())));
        long own = measure.of(worst.figures());
        if (own == 0 || own <= most - besides) {
            return List.of();
        }
        Request request = worst.request();
        boolean byDefault = (measure.topic() == FindingTopic.MEMORY && request.memory() == null)
                || (measure == LimitMeasure.TIME && request.time() == null);
        String source = besides > 0
                ? ", with the earlier components,"
                : request.exclusive() && (measure == LimitMeasure.CPUS || measure == LimitMeasure.GPUS)
                        ? ", which --exclusive takes,"
                        : "";
        return List.of(new Violation(
                measure.topic(),
                (byDefault ? "the default of " : "") + measure.describe(own + besides) + source + " " + verdict,
                LimitFixes.within(worst, measure, most - besides).stream().toList(),
                new MeasuredAmount(measure, own + besides)));
    }
}
