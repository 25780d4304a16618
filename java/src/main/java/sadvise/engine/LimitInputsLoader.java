package sadvise.engine;

import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sadvise.estimate.Resource;
import sadvise.estimate.SimilarRuns;
import sadvise.estimate.UserHistory;
import sadvise.history.ResourceAmounts;
import sadvise.history.Run;
import sadvise.history.RunState;
import sadvise.job.Memory;
import sadvise.policy.LimitCondition;
import sadvise.policy.LimitInputs;
import sadvise.policy.Policy;
import sadvise.rule.Finding;
import sadvise.rule.JobOnCluster;

/** Gathers what a site's limits judge. */
final class LimitInputsLoader {
    /** A ratio is held against a user only with this many completed runs behind it. A heterogeneous job is one. */
    private static final int RUNS_FOR_A_RATIO = 3;

    /** Shorter runs are mostly start-up, and say nothing of how many CPUs the work keeps busy. */
    private static final Duration SHORTEST_FOR_CPUS = Duration.ofSeconds(10);

    private LimitInputsLoader() {}

    /**
     * The facts of one job.
     *
     * @param job its request, perhaps after some changes
     * @param findings under the site's own settings; asked for only when a limit names rules
     */
    static LimitInputs of(
            Policy policy, Job submitted, JobOnCluster job, UserHistory history, Supplier<List<Finding>> findings) {
        boolean namesRules = policy.limits().stream()
                .flatMap(limit -> limit.conditions().stream())
                .anyMatch(LimitCondition.NoFindings.class::isInstance);
        SimilarRuns similar = history.similarTo(job.submission(), job.effective());
        List<Run> runs = similar.recent();
        ResourceAmounts floor =
                new ResourceAmounts(memory(history, similar, job, runs), time(similar, runs), cpus(runs));
        boolean firm = similar.isNamed()
                && similar.isSameCode()
                && runs.stream()
                                .filter(run -> run.state() == RunState.COMPLETED)
                                .map(Run::wholeId)
                                .distinct()
                                .count()
                        >= RUNS_FOR_A_RATIO;
        // A peak that the estimator does not trust, or a kill since, shows only that the need is no less.
        ResourceAmounts measured = new ResourceAmounts(
                similar.largestNeed(Resource.MEMORY) > 0 && similar.unresolvedKill(Resource.MEMORY) == null
                        ? floor.memoryPerNode()
                        : null,
                similar.unresolvedKill(Resource.TIME) == null ? floor.time() : null,
                floor.cpus());
        return new LimitInputs(
                job,
                submitted.kind(),
                submitted.earlierComponents(),
                namesRules ? findings.get() : List.of(),
                firm ? measured : ResourceAmounts.NONE,
                floor,
                history::runsEndedAfter);
    }

    private static @Nullable Memory memory(UserHistory history, SimilarRuns similar, JobOnCluster job, List<Run> runs) {
        Stream<@Nullable Memory> known =
                Stream.of(history.memoryFloor(job.submission(), job.effective()), Memory.ofMib((long)
                        similar.needForInputs(Resource.MEMORY)));
        return Stream.concat(known, runs.stream().map(run -> run.usage().peakPerNode()))
                .filter(peak -> peak != null && !peak.isZero())
                .max(Comparator.naturalOrder())
                .orElse(null);
    }

    private static @Nullable Duration time(SimilarRuns similar, List<Run> runs) {
        Stream<Duration> known = Stream.of(similar.largestNeed(Resource.TIME), similar.needForInputs(Resource.TIME))
                .map(Resource::time);
        return Stream.concat(known, runs.stream().map(Run::elapsed))
                .filter(length -> length != null && !length.isZero())
                .max(Comparator.naturalOrder())
                .orElse(null);
    }

    private static @Nullable Integer cpus(List<Run> runs) {
        return runs.stream()
                .filter(run -> run.elapsed() != null && run.elapsed().compareTo(SHORTEST_FOR_CPUS) >= 0)
                .map(Run::busyCpus)
                .filter(busy -> busy != null && busy > 0)
                .map(busy -> (int) Math.ceil(busy))
                .max(Comparator.naturalOrder())
                .orElse(null);
    }
}
