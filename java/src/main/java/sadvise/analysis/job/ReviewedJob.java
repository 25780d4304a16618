package sadvise.analysis.job;

import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sadvise.estimate.Resource;
import sadvise.estimate.evidence.RunValidity;
import sadvise.history.Run;
import sadvise.history.RunState;
import sadvise.history.Usage;
import sadvise.scheduler.slurm.accounting.JobRecord;

/**
 * What is reviewed: a job, one component of a heterogeneous job, or a whole array.
 *
 * @param record the job's last attempt; of an array, the task that best shows whether its request was right
 * @param run the figures to review. An array's are those of its largest and longest tasks, with their mean CPU use
 * @param interrupted earlier attempts, whose work the last may have carried on
 * @param tasks the last attempt of each of an array's tasks; empty for any other job
 * @param olderJobsWithId how many older jobs had the same id
 */
public record ReviewedJob(
        String id, JobRecord record, Run run, List<Run> interrupted, List<JobRecord> tasks, int olderJobsWithId) {
    private static final List<RunState> STATE_PRIORITY = List.of(
            RunState.OUT_OF_MEMORY,
            RunState.TIMEOUT,
            RunState.COMPLETED,
            RunState.UNKNOWN,
            RunState.RUNNING,
            RunState.FAILED);

    /** The jobs among the records that an id found. */
    public static List<ReviewedJob> of(String wanted, List<JobRecord> records) {
        Map<String, List<JobRecord>> byId = records.stream()
                .sorted(Comparator.comparing((JobRecord job) ->
                                Objects.requireNonNullElse(job.run().submit(), Instant.MAX))
                        .thenComparing(
                                job -> Objects.requireNonNullElse(job.run().start(), Instant.MAX)))
                .collect(Collectors.groupingBy(job -> job.run().id(), LinkedHashMap::new, Collectors.toList()));
        List<ReviewedJob> each = byId.values().stream()
                .map(ReviewedJob::ofAttempts)
                .sorted(Comparator.comparing((ReviewedJob one) -> one.id.length())
                        .thenComparing(ReviewedJob::id))
                .toList();
        ReviewedJob newest = ofAttempts(List.copyOf(byId.values()).get(byId.size() - 1));
        if (wanted.equals(newest.run.arrayId())) {
            return List.of(ofArray(
                    wanted,
                    each.stream()
                            .filter(task -> wanted.equals(task.run.arrayId()))
                            .map(ReviewedJob::record)
                            .toList()));
        }
        return each.stream().filter(one -> !wanted.equals(one.run.arrayId())).toList();
    }

    public boolean isArray() {
        return !tasks.isEmpty();
    }

    /** Whether nothing of it still waits or runs. */
    public boolean hasEnded() {
        return record.run().state().hasEnded()
                && tasks.stream().allMatch(task -> task.run().state().hasEnded());
    }

    /** One state for the whole. An array that has ended has the worst of its tasks'. */
    public RunState state() {
        Set<RunState> states = tasks.stream().map(task -> task.run().state()).collect(Collectors.toSet());
        return Stream.of(
                        RunState.RUNNING,
                        RunState.PENDING,
                        RunState.OUT_OF_MEMORY,
                        RunState.TIMEOUT,
                        RunState.FAILED,
                        RunState.NODE_FAIL,
                        RunState.CANCELLED)
                .filter(states::contains)
                .findFirst()
                .orElse(run.state());
    }

    /** The time of all attempts together, or null when unknown. */
    @Nullable
    Duration totalElapsed() {
        return run.elapsed() == null
                ? null
                : interrupted.stream()
                        .map(Run::elapsed)
                        .filter(Objects::nonNull)
                        .reduce(run.elapsed(), Duration::plus);
    }

    /** The highest peak of any attempt, in MiB per node, or 0 when unknown. */
    double highestPeak() {
        return interrupted.stream().mapToDouble(Resource.MEMORY::needed).reduce(Resource.MEMORY.needed(run), Math::max);
    }

    /** The same, with what a running job has used so far. */
    ReviewedJob using(Usage usage) {
        return new ReviewedJob(id, record, run.withUsage(usage), interrupted, tasks, olderJobsWithId);
    }

    private static ReviewedJob ofAttempts(List<JobRecord> attempts) {
        JobRecord last = attempts.get(attempts.size() - 1);
        int first = attempts.size() - 1;
        while (first > 0
                && RunValidity.wasInterrupted(attempts.get(first - 1).run())
                && attempts.get(first - 1).run().user().equals(last.run().user())) {
            first--;
        }
        return new ReviewedJob(
                last.run().id(),
                last,
                last.run(),
                attempts.subList(first, attempts.size() - 1).stream()
                        .map(JobRecord::run)
                        .toList(),
                List.of(),
                first);
    }

    private static ReviewedJob ofArray(String id, List<JobRecord> tasks) {
        JobRecord record = Collections.min(
                tasks,
                Comparator.comparingInt((JobRecord task) ->
                                STATE_PRIORITY.contains(task.run().state())
                                        ? STATE_PRIORITY.indexOf(task.run().state())
                                        : STATE_PRIORITY.size())
                        .thenComparing(
                                task -> Objects.requireNonNullElse(task.run().elapsed(), Duration.ZERO),
                                Comparator.reverseOrder()));
        List<Run> ended = tasks.stream()
                .map(JobRecord::run)
                .filter(run -> run.state().hasEnded() && run.elapsed() != null)
                .toList();
        Duration longest = most(ended, Run::elapsed);
        if (longest == null || !record.run().state().hasEnded()) {
            return new ReviewedJob(id, record, record.run(), List.of(), tasks, 0);
        }
        double cpu = 0;
        double held = 0;
        for (Run run : ended) {
            if (run.usage().cpuTime() != null && run.elapsed() != null) {
                cpu += (double) run.usage().cpuTime().toMillis();
                held += (double) run.elapsed().toMillis();
            }
        }
        List<Usage> used = ended.stream().map(Run::usage).toList();
        Usage usage = new Usage(
                held == 0 ? null : Duration.ofMillis(Math.round(cpu / held * (double) longest.toMillis())),
                most(used, Usage::peak),
                most(used, Usage::peakPerNode),
                most(used, Usage::workingNodes),
                most(used, Usage::disk),
                most(used, Usage::gpuUtilisation),
                most(used, Usage::gpuMemory));
        return new ReviewedJob(id, record, record.run().withElapsed(longest).withUsage(usage), List.of(), tasks, 0);
    }

    private static <T, V extends Comparable<V>> @Nullable V most(List<T> all, Function<T, @Nullable V> figure) {
        return all.stream()
                .map(figure)
                .filter(Objects::nonNull)
                .max(Comparator.naturalOrder())
                .orElse(null);
    }
}
