package sadvise.audit;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import sadvise.policy.AuditEvent;
import sadvise.scheduler.slurm.AcceptedJob;

/**
 * Pairs one user's jobs with the records of their submissions, each with one at most. SPANK never learns a job's id, so
 * most pairs go by name, time and size, the surest first.
 */
final class HookRecordMatcher {
    /** Slurm keeps whole seconds, and the controller's clock is not the login node's. */
    private static final Duration AT_ONCE = Duration.ofSeconds(2);
    /** A user who is asked a question has 30 seconds to answer. */
    private static final Duration AFTER_A_QUESTION = Duration.ofSeconds(35);
    /** sbatch tries again for minutes while the controller is busy. */
    static final Duration LONGEST_GAP = Duration.ofMinutes(10);

    private final List<AcceptedJob> unpaired;
    private final NavigableMap<Long, List<HookRecord>> freeBySecond = new TreeMap<>();
    private final Map<String, HookRecord> pairs = new HashMap<>();

    private HookRecordMatcher(List<AcceptedJob> jobs) {
        unpaired = new ArrayList<>(jobs);
        unpaired.sort(Comparator.comparing(AcceptedJob::submit)
                .thenComparingInt(job -> job.id().length())
                .thenComparing(AcceptedJob::id));
    }

    /**
     * The record of each job that has one, by the job's id.
     *
     * @param excesses those of a job that need no history to be seen
     */
    static Map<String, HookRecord> pair(
            List<AcceptedJob> jobs,
            List<HookRecord> records,
            Function<AcceptedJob, List<JobExcess>> excesses,
            Set<String> limitsOnHistory) {
        HookRecordMatcher matcher = new HookRecordMatcher(jobs);
        Set<String> ids = jobs.stream().map(AcceptedJob::id).collect(Collectors.toSet());
        for (HookRecord record : records) {
            if (ids.contains(record.jobId())) {
                matcher.pairs.putIfAbsent(record.jobId(), record);
            } else if (record.events().allMatch(event -> event.jobId().isEmpty())) {
                matcher.freeBySecond
                        .computeIfAbsent(record.at().getEpochSecond(), second -> new ArrayList<>())
                        .add(record);
            }
        }
        matcher.unpaired.removeIf(job -> matcher.pairs.containsKey(job.id()));

        Predicate<HookRecord> withinBounds = record -> record.events()
                .noneMatch(event -> event.kind().letsJobExceed() && !limitsOnHistory.contains(event.limit()));
        BiPredicate<AcceptedJob, HookRecord> named =
                (job, record) -> record.name().equals(AuditEvent.bounded(job.name()));
        BiPredicate<AcceptedJob, HookRecord> ruledOn =
                (job, record) -> !excesses.apply(job).isEmpty()
                        && excesses.apply(job).stream()
                                .allMatch(excess -> record.events().anyMatch(excess::isRuledOnBy));
        BiPredicate<AcceptedJob, HookRecord> alike =
                named.and(ruledOn.or((job, record) -> excesses.apply(job).isEmpty()
                        && withinBounds.test(record)
                        && job.figures().stream().anyMatch(figures -> record.hasTime(figures.minutes()))));
        matcher.pairWithin(Duration.ZERO, alike);
        matcher.pairWithin(AT_ONCE, alike);
        // A job that accounting has yet to report keeps its record from those that follow.
        matcher.pairWithin(AT_ONCE, named.and((job, record) -> job.figures().isEmpty()));
        matcher.pairWithin(LONGEST_GAP, alike);
        // The job was changed, or renamed, before it was first seen.
        matcher.pairWithin(
                AFTER_A_QUESTION,
                named.and((job, record) -> excesses.apply(job).stream()
                        .anyMatch(excess -> record.events()
                                .anyMatch(event -> event.kind().letsJobExceed()
                                        && event.limit().equals(excess.limit().name())))));
        Set<String> names =
                jobs.stream().map(job -> AuditEvent.bounded(job.name())).collect(Collectors.toSet());
        matcher.pairWithin(
                AT_ONCE,
                ruledOn.and((job, record) -> !names.contains(record.name())
                        && record.at().getEpochSecond() <= job.submit().getEpochSecond()));
        matcher.pairWithin(AT_ONCE, named.and((job, record) -> withinBounds.test(record)));
        matcher.pairWithin(AFTER_A_QUESTION, named.and((job, record) -> withinBounds.test(record)));
        return matcher.pairs;
    }

    private void pairWithin(Duration gap, BiPredicate<AcceptedJob, HookRecord> fits) {
        unpaired.removeIf(job -> {
            long submit = job.submit().getEpochSecond();
            long ahead = Math.min(gap.toSeconds(), AFTER_A_QUESTION.toSeconds());
            for (List<HookRecord> second : freeBySecond
                    .subMap(submit - gap.toSeconds(), true, submit + ahead, true)
                    .values()) {
                for (HookRecord record : second) {
                    if (fits.test(job, record)) {
                        second.remove(record);
                        pairs.put(job.id(), record);
                        return true;
                    }
                }
            }
            return false;
        });
    }
}
