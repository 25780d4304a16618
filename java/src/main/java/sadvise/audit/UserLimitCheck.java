package sadvise.audit;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import sadvise.estimate.UserHistory;
import sadvise.history.Run;
import sadvise.history.SubmissionRecord;
import sadvise.job.CommandSignature;
import sadvise.policy.AuditEvent;
import sadvise.policy.Limit;
import sadvise.scheduler.slurm.AcceptedJob;
import sadvise.scheduler.slurm.AcceptedJob.Figures;
import sadvise.store.AuditTables;

/** Compares one user's new and changed jobs with the rulings on record. It reads and writes nothing itself. */
final class UserLimitCheck {
    /**
     * What the store has of the user.
     *
     * @param runs read only for a job that the service did not judge; empty unless a limit or an override goes by similar jobs
     */
    record Records(List<AuditTables.Stored> entries, List<SubmissionRecord> submissions, Supplier<List<Run>> runs) {}

    /**
     * The outcome.
     *
     * @param links the entries whose job has been found, with its id, account and partition filled in
     */
    record Result(List<AuditEvent> added, List<AuditTables.Stored> links) {}

    private final ExcessFinder finder;
    private final LimitEffectiveDates starts;
    private final Records records;
    private final Instant now;
    private final UserHistory noHistory;
    private final UserHistory history;
    private final Map<String, List<JobExcess>> boundsByJob = new HashMap<>();
    private final Result result = new Result(new ArrayList<>(), new ArrayList<>());
    /** In the order of their ends. */
    private @Nullable List<Run> runs;

    private int runsAdded;

    private UserLimitCheck(ExcessFinder finder, LimitEffectiveDates starts, Records records, Instant now) {
        this.finder = finder;
        this.starts = starts;
        this.records = records;
        this.now = now;
        this.noHistory = new UserHistory(finder.cluster().accounting());
        this.history = new UserHistory(finder.cluster().accounting());
    }

    /**
     * Checks the jobs that are due.
     *
     * @param jobs those that are due, and the user's others from about then, whose records must not be taken for theirs
     * @param due for each job to check, its figures at the last check; none if it is new
     */
    static Result run(
            ExcessFinder finder,
            LimitEffectiveDates starts,
            Records records,
            List<AcceptedJob> jobs,
            Map<String, List<Figures>> due,
            Instant now) {
        UserLimitCheck check = new UserLimitCheck(finder, starts, records, now);
        Map<String, HookRecord> pairs = HookRecordMatcher.pair(
                jobs,
                HookRecord.of(records.submissions, records.entries),
                check::boundsExceededBy,
                finder.site().policy().limits().stream()
                        .filter(Limit::needsHistory)
                        .map(Limit::name)
                        .collect(Collectors.toSet()));
        Map<String, List<AuditEvent>> byJob = records.entries.stream()
                .map(AuditTables.Stored::event)
                .collect(Collectors.groupingBy(AuditEvent::jobId));
        for (AcceptedJob job :
                jobs.stream().sorted(Comparator.comparing(AcceptedJob::submit)).toList()) {
            List<Figures> before = due.get(job.id());
            if (before != null) {
                check.check(job, before, pairs.get(job.id()), byJob.getOrDefault(job.id(), List.of()));
            }
        }
        return check.result;
    }

    private void check(AcceptedJob job, List<Figures> before, @Nullable HookRecord hook, List<AuditEvent> linked) {
        List<AuditEvent> rulings = new ArrayList<>(linked);
        if (hook != null) {
            hook.events().forEach(rulings::add);
            link(job, hook);
        }
        // What the service judged with the script at hand is not judged again on the little that accounting has.
        boolean byHistory = before.isEmpty() && (hook == null || !hook.wasJudgedInFull());
        for (Figures figures : job.figures()) {
            boolean changed = !before.isEmpty() && before.stream().noneMatch(figures::isSameRequestAs);
            Instant at = changed ? now : job.submit();
            List<JobExcess> found = before.contains(figures) ? List.of() : find(job, figures, at, byHistory);
            for (JobExcess excess : found) {
                if ((changed || starts.wasInForce(excess.limit(), job.submit()))
                        && rulings.stream().noneMatch(excess::isRuledOnBy)
                        && !lostRecordsSince(excess.limit(), at)
                        && !existedBefore(excess, job, before, at, changed)) {
                    entryFor(job, excess, at, changed, before, hook).ifPresent(entry -> {
                        rulings.add(entry);
                        result.added.add(entry);
                    });
                }
            }
        }
    }

    private Optional<AuditEvent> entryFor(
            AcceptedJob job,
            JobExcess excess,
            Instant at,
            boolean changed,
            List<Figures> before,
            @Nullable HookRecord hook) {
        if (wasGuarded(job) && (changed || hook != null)) {
            return Optional.empty();
        }
        String when = changed ? ", after a change to the job" : "";
        if (excess.override() != null) {
            return Optional.of(entry(job, excess, at, AuditEvent.Kind.OVERRIDDEN, when, excess.override()));
        }
        Figures figures = excess.figures();
        OptionalLong earlier = !before.isEmpty()
                ? before.stream().mapToLong(Figures::minutes).max()
                : hook == null || hook.hasTime(figures.minutes()) ? OptionalLong.empty() : hook.minutes();
        if (!figures.hasStarted() || earlier.orElse(0) == 0 || earlier.getAsLong() >= figures.minutes()) {
            return Optional.of(entry(job, excess, at, AuditEvent.Kind.UNENFORCED, when, ""));
        }
        // Its owner may raise a job's time limit while it waits, and only an operator once it runs.
        boolean byOperator = !before.isEmpty() && before.stream().allMatch(Figures::hasStarted);
        return excess.apartFromTime()
                .map(rest -> entry(job, rest, at, AuditEvent.Kind.UNENFORCED, when, ""))
                .or(() -> byOperator
                        ? Optional.empty()
                        : Optional.of(entry(
                                job,
                                excess,
                                at,
                                AuditEvent.Kind.RAISED,
                                ", since its owner raised it before the start or an operator after",
                                "")));
    }

    private static AuditEvent entry(
            AcceptedJob job, JobExcess excess, Instant at, AuditEvent.Kind kind, String how, String reason) {
        return new AuditEvent(
                at,
                job.user(),
                kind,
                excess.limit().name(),
                AuditEvent.bounded(job.name()),
                excess.summary() + how,
                reason,
                job.id(),
                excess.figures().account(),
                excess.figures().partition(),
                excess.sizes());
    }

    /**
     * A cap that came too late for sbatch is not the job's. An unenforced limit is put under the name that Slurm has for
     * the job, since the record may be of a like submission that made none.
     */
    private void link(AcceptedJob job, HookRecord hook) {
        Figures figures = job.figures().get(0);
        for (AuditTables.Stored entry : hook.entries()) {
            AuditEvent event = entry.event();
            boolean capMissed = event.kind() == AuditEvent.Kind.CAPPED
                    && boundsExceededBy(job).stream()
                            .anyMatch(excess -> excess.sizes().equals(event.sizes()));
            if (event.jobId().isEmpty() && !capMissed) {
                result.links.add(new AuditTables.Stored(
                        entry.id(),
                        event.with()
                                .job(
                                        event.kind() == AuditEvent.Kind.UNENFORCED
                                                ? AuditEvent.bounded(job.name())
                                                : event.job())
                                .jobId(job.id())
                                .account(figures.account())
                                .partition(figures.partition())
                                .build()));
            }
        }
    }

    private boolean wasGuarded(AcceptedJob job) {
        return records.entries.stream()
                .map(AuditTables.Stored::event)
                .anyMatch(
                        event -> (event.kind() == AuditEvent.Kind.RESTORED || event.kind() == AuditEvent.Kind.REQUEUED)
                                && event.jobId().replaceFirst("_.*", "").equals(job.id()));
    }

    /** A revoked override is deleted, like a forgotten user's rulings, so whether one covered the job cannot be told. */
    private boolean lostRecordsSince(Limit limit, Instant at) {
        return records.entries.stream()
                .map(AuditTables.Stored::event)
                .anyMatch(event -> event.at().isAfter(at)
                        && (event.kind() == AuditEvent.Kind.FORGOTTEN
                                || (event.kind() == AuditEvent.Kind.REVOKED
                                        && event.limit().equals(limit.name()))));
    }

    private boolean existedBefore(
            JobExcess excess, AcceptedJob job, List<Figures> before, Instant at, boolean changed) {
        return before.stream()
                .flatMap(figures -> find(job, figures, at, false).stream())
                .anyMatch(old -> old.limit().equals(excess.limit()) && (!changed || excess.isWithin(old.sizes())));
    }

    private List<JobExcess> boundsExceededBy(AcceptedJob job) {
        return boundsByJob.computeIfAbsent(
                job.id(),
                id -> job.figures().stream()
                        .flatMap(figures -> find(job, figures, job.submit(), false).stream())
                        .toList());
    }

    private List<JobExcess> find(AcceptedJob job, Figures figures, Instant at, boolean byHistory) {
        if (!byHistory) {
            return finder.find(job, figures, CommandSignature.UNKNOWN, at, noHistory);
        }
        if (runs == null) {
            runs = records.runs.get().stream()
                    .sorted(Comparator.comparing(UserLimitCheck::endOf))
                    .toList();
        }
        // Jobs come in the order of their submission, and each is judged on the runs that had ended by then.
        int from = runsAdded;
        while (runsAdded < runs.size() && endOf(runs.get(runsAdded)).isBefore(at)) {
            runsAdded++;
        }
        history.addAll(runs.subList(from, runsAdded));
        CommandSignature signature = runs.subList(runsAdded, runs.size()).stream()
                .filter(run ->
                        Objects.requireNonNullElse(run.arrayId(), run.id()).equals(job.id()))
                .map(Run::signature)
                .findFirst()
                .orElse(CommandSignature.UNKNOWN);
        return finder.find(job, figures, signature, at, history);
    }

    private static Instant endOf(Run run) {
        return Objects.requireNonNullElse(run.end(), Instant.MAX);
    }
}
