package sadvise.policy;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import sadvise.cluster.EffectiveRequest;
import sadvise.history.ResourceAmounts;
import sadvise.history.Run;
import sadvise.job.Change;
import sadvise.job.Request;
import sadvise.rule.Finding;
import sadvise.rule.JobOnCluster;

/**
 * What a limit is evaluated on. None of it depends on the user's own settings.
 *
 * @param earlierComponents those that precede it in a heterogeneous job
 * @param findings of every rule, under the site's settings
 * @param measured what several similar runs needed, certain enough to apply a ratio to
 * @param floor what any similar run needed, below which nothing is capped
 * @param runsEndedAfter all of the user's runs that ended after a time
 */
public record LimitInputs(
        JobOnCluster job,
        SubmitKind kind,
        List<Request> earlierComponents,
        List<Finding> findings,
        ResourceAmounts measured,
        ResourceAmounts floor,
        Function<Instant, List<Run>> runsEndedAfter) {

    /** What similar runs needed, if some changes would leave the job with less. */
    public Optional<MeasuredAmount> needAbove(List<Change> changes) {
        ResourceAmounts before = ResourceAmounts.of(job.effective());
        ResourceAmounts after =
                ResourceAmounts.of(EffectiveRequest.of(LimitFixes.apply(job.request(), changes), job.cluster()));
        for (LimitMeasure measure : List.of(LimitMeasure.MEMORY, LimitMeasure.TIME, LimitMeasure.CPUS)) {
            long needed = measure.of(floor);
            long given = measure.of(after);
            // A peak or a run time that equals the limit would be killed; CPUs that equal the need will do.
            if (given != measure.of(before)
                    && given > 0
                    && (measure == LimitMeasure.CPUS ? given < needed : given <= needed)) {
                return Optional.of(new MeasuredAmount(measure, needed));
            }
        }
        return Optional.empty();
    }
}
