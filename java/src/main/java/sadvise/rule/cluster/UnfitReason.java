package sadvise.rule.cluster;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sadvise.cluster.JobLimits;
import sadvise.job.ArrayRequest;
import sadvise.job.Change;
import sadvise.job.Durations;
import sadvise.job.Request;
import sadvise.job.TimeLimit;
import sadvise.rule.FindingTopic;

/**
 * One reason why a request can never start in a partition.
 *
 * @param fix the options that would just let it start with the same tasks and GPUs; empty where none do
 */
record UnfitReason(FindingTopic topic, String message, List<Change> fix) {
    /** Why a request for one partition at most cannot start: its time, the first problem with its size, and its array. */
    static List<UnfitReason> find(ClusterRuleInputs inputs) {
        Optional<JobLimits> limits = inputs.eligible().limits().stream().findFirst();
        Optional<UnfitReason> size = SizeProblem.first(inputs)
                .map(problem -> new UnfitReason(problem.topic(), problem.message(), problem.smallestFix(inputs)));
        return Stream.of(
                        limits.flatMap(each -> inTime(inputs.request(), each)),
                        inGres(inputs).or(() -> size),
                        inArray(inputs))
                .flatMap(Optional::stream)
                .toList();
    }

    /** Whether asking for fewer tasks or GPUs might answer it. */
    boolean isOfCounts() {
        return topic == FindingTopic.CPUS || topic == FindingTopic.NODES;
    }

    private static Optional<UnfitReason> inGres(ClusterRuleInputs inputs) {
        Set<String> known = inputs.cluster().scheduling().gres();
        if (known == null) {
            return Optional.empty();
        }
        if (inputs.need().gpus() > 0 && !known.contains("gpu")) {
            return of(FindingTopic.GPUS, "no node of this cluster has a GPU", null);
        }
        String others = known.isEmpty() ? "" : "; they have " + String.join(", ", new TreeSet<>(known));
        return inputs.request().otherGres().stream()
                .filter(name -> !known.contains(name))
                .findFirst()
                .flatMap(name ->
                        of(FindingTopic.REQUEST, "no node has a generic resource named " + name + others, null));
    }

    private static Optional<UnfitReason> inArray(ClusterRuleInputs inputs) {
        ArrayRequest array = inputs.request().array();
        Integer size = inputs.cluster().scheduling().maxArraySize();
        return array == null || size == null || size < 1 || array.highest() < size
                ? Optional.empty()
                : of(
                        FindingTopic.ARRAY,
                        "index " + array.highest() + " is over the " + (size - 1)
                                + " that the cluster's MaxArraySize allows; give each task several inputs, or submit several arrays",
                        null);
    }

    private static Optional<UnfitReason> inTime(Request request, JobLimits limits) {
        TimeLimit least = request.timeMin() != null ? request.timeMin() : request.time();
        Duration max = limits.time();
        if (least == null || max == null) {
            return Optional.empty();
        }
        Duration asked = least.length();
        // Slurm gives a job that asks for no limit the partition's own.
        if (asked == null || asked.compareTo(max) <= 0) {
            return Optional.empty();
        }
        return of(
                FindingTopic.TIME,
                Durations.format(asked) + " is over the " + Durations.format(max) + " that " + limits.timeSource()
                        + " allows, so the job would never start",
                request.timeMin() == null ? new Change.OfTime(max) : null);
    }

    private static Optional<UnfitReason> of(FindingTopic topic, String message, @Nullable Change fix) {
        return Optional.of(new UnfitReason(topic, message, fix == null ? List.of() : List.of(fix)));
    }
}
