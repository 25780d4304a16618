package sadvise.estimate;

import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.Deque;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sadvise.cluster.AccountingConfig;
import sadvise.cluster.EffectiveRequest;
import sadvise.estimate.evidence.BadCut;
import sadvise.estimate.evidence.FamilyHistory;
import sadvise.estimate.evidence.UserSizingStats;
import sadvise.estimate.similar.InterruptedAttempts;
import sadvise.estimate.similar.JobFamilies;
import sadvise.estimate.similar.JobFamily;
import sadvise.estimate.similar.JobIdentity;
import sadvise.estimate.similar.RequestedSize;
import sadvise.estimate.similar.RunSelection;
import sadvise.estimate.similar.SubmissionMatcher;
import sadvise.estimate.similar.TrackedRun;
import sadvise.estimate.similar.WorkChanges;
import sadvise.history.Run;
import sadvise.history.SubmissionRecord;
import sadvise.job.Caution;
import sadvise.job.CommandSignature;
import sadvise.job.Memory;
import sadvise.job.Submission;

/** What is known of one user's jobs. Not safe for use by several threads, even to read. */
public final class UserHistory {
    /** How many of the latest runs may still be matched to a submission record that comes after them. */
    private static final int LATE_RECORD_RUNS = 64;

    /** The cuts of other jobs that stand in for a job's own track record. */
    private static final int CUTS_FOR_A_TRACK_RECORD = 5;

    private final AccountingConfig accounting;
    private final Map<Run.Key, TrackedRun> runs = new HashMap<>();
    private final JobFamilies families = new JobFamilies();
    private final Map<JobFamily, LazyFamilyHistory> histories = new LinkedHashMap<>();
    private final Map<Resource, UserSizingStats> stats = new EnumMap<>(Resource.class);
    private final Deque<TrackedRun> latest = new ArrayDeque<>();
    private final InterruptedAttempts attempts = new InterruptedAttempts();
    private final SubmissionMatcher records = new SubmissionMatcher();

    public UserHistory(AccountingConfig accounting) {
        this.accounting = accounting;
    }

    /** Adds a run, or replaces the one with its key. */
    public void add(Run run) {
        addAll(List.of(run));
    }

    /** Adds or replaces runs, in any order. */
    public void addAll(Collection<Run> reported) {
        Map<Run.Key, Run> fresh = new LinkedHashMap<>();
        for (Run run : reported) {
            TrackedRun known = runs.isEmpty() ? null : runs.get(run.key());
            if (known == null) {
                fresh.put(run.key(), run);
            } else if (!known.run().equals(run)) {
                update(known, run, known.record());
            }
        }
        List<Run> ordered = new ArrayList<>(fresh.values());
        ordered.sort(Comparator.comparingLong(TrackedRun::submitted)
                .thenComparingInt(run -> run.rawId().length())
                .thenComparing(Run::rawId));
        List<TrackedRun> added = ordered.stream().map(this::track).toList();
        added.forEach(this::addIfInterrupted);
        List<TrackedRun> ended = new ArrayList<>();
        for (TrackedRun tracked : added) {
            JobFamily family = families.add(tracked, null);
            if (family != null) {
                historyOf(family).add(tracked);
            }
            if (tracked.stage() == TrackedRun.Stage.ENDED) {
                ended.add(tracked);
            }
        }
        ended.sort(Comparator.comparingLong(TrackedRun::ended));
        ended.forEach(this::addEnded);
    }

    /** Adds a submission record, or replaces the one with its ticket. It is a job in flight until its run is reported. */
    public void add(SubmissionRecord record) {
        boolean unreported = record.isSubmission() && records.add(record);
        JobFamily family = families.add(record);
        if (family != null) {
            historyOf(family).addAdvice(record);
            if (unreported) {
                family.addUnreported(record);
            }
        }
        for (TrackedRun tracked : latest) {
            SubmissionRecord known = tracked.record();
            if (known != null && known.ticket().equals(record.ticket())) {
                update(tracked, tracked.run(), record);
            } else if (known == null
                    && record.at().getEpochSecond() <= tracked.request().at()) {
                SubmissionRecord own = match(tracked.run());
                if (own != null) {
                    update(tracked, tracked.run(), own);
                }
            }
        }
    }

    /** The runs that a submission is compared with. */
    public SimilarRuns similarTo(Submission submission, EffectiveRequest effective) {
        JobIdentity identity = families.identity(submission);
        RequestedSize request = RequestedSize.of(submission, effective, identity);
        JobFamily family = families.toCompare(submission, request);
        LazyFamilyHistory kept = histories.get(family);
        RunSelection selection = family == null ? RunSelection.NONE : family.select(identity, submission.bodyDigest());
        FamilyHistory history =
                kept == null || family == null ? new FamilyHistory() : kept.of(family, selection.versions());
        if (kept == null && family != null) {
            family.members().stream()
                    .filter(tracked -> selection.versions().contains(tracked.version()))
                    .forEach(tracked -> history.add(tracked, tracked.stage()));
        }
        BadCut suspect = history.cuts().suspect();
        String whyNoCut;
        if (!selection.sameCode()) {
            whyNoCut = "the runs are of " + selection.description() + ", which may have done other work";
        } else if (!request.allowsCuts()) {
            whyNoCut = "an input could not be sized, or its work depends on a variable, a list or another job";
        } else if (family != null && family.mayBeRetry(request)) {
            whyNoCut = "it may be a workflow's retry";
        } else {
            whyNoCut =
                    suspect != null ? suspect.suspicion() : WorkChanges.since(history.recent(), submission, identity);
        }
        return new SimilarRuns(history, family, selection, identity.formsFamily(), request, whyNoCut, this);
    }

    /** A stable key, the same for all submissions and runs of one job. Jobs that form no family are keyed by name. */
    public String familyOf(Submission submission) {
        return families.identity(submission).publicKey();
    }

    public String familyOf(Run run) {
        TrackedRun tracked = runs.get(run.key());
        return families.identity(run, tracked == null ? null : tracked.record()).publicKey();
    }

    /** A run's signature as its submission showed it, which can say more than accounting does. */
    public CommandSignature signatureOf(Run run) {
        TrackedRun tracked = runs.get(run.key());
        SubmissionRecord record = tracked == null ? null : tracked.record();
        return record == null ? run.signature() : record.signature();
    }

    /** What to call a submission's family. */
    public String familyName(Submission submission) {
        return families.identity(submission).label();
    }

    public String familyName(Run run) {
        return families.identity(run, null).label();
    }

    /** The families that have runs. Interactive sessions and unknown wrapped commands are in none. */
    public List<JobFamily> families() {
        return families.all().stream().filter(family -> !family.isEmpty()).toList();
    }

    /** Whether a similar submission or run has no recorded end, so that fresher accounting could change the advice. */
    public boolean hasSimilarInFlight(Submission submission) {
        return Stream.of(families.of(families.identity(submission)), families.closestTo(submission))
                .anyMatch(family -> family != null
                        && (historyOf(family).get().inFlight() > 0
                                || family.unreportedAt(submission.at().getEpochSecond()) > 0));
    }

    /** The memory per node that similar runs' peaks or kills show a job to need, or null with no evidence. */
    public @Nullable Memory memoryFloor(Submission submission, EffectiveRequest effective) {
        return similarTo(submission, effective).memoryFloor();
    }

    /** The runs of every family, and of none, that ended after a time. */
    public List<Run> runsEndedAfter(Instant since) {
        return runs.values().stream()
                .map(TrackedRun::run)
                .filter(run ->
                        run.state().hasEnded() && run.end() != null && run.end().isAfter(since))
                .toList();
    }

    /** Every job that died of a cut, oldest first. */
    public List<BadCut> badCuts() {
        return histories.values().stream()
                .flatMap(history -> history.cuts().badCuts().stream())
                .sorted(Comparator.comparing(BadCut::ended))
                .toList();
    }

    /** Every job that failed after a cut, and has not succeeded with it since. */
    public List<BadCut> suspectCuts() {
        return histories.values().stream()
                .flatMap(history -> Stream.ofNullable(history.cuts().suspect()))
                .toList();
    }

    UserSizingStats stats(Resource resource) {
        return stats.computeIfAbsent(resource, key -> new UserSizingStats());
    }

    /** Whether enough cuts have been tried over all families. It builds no more of their histories than it needs. */
    boolean hasTrackRecord(Resource resource, Caution caution) {
        int tried = 0;
        for (LazyFamilyHistory history : histories.values()) {
            tried += history.get().of(resource).trackRecord(caution).tried();
            if (tried >= CUTS_FOR_A_TRACK_RECORD) {
                return true;
            }
        }
        return false;
    }

    private LazyFamilyHistory historyOf(JobFamily family) {
        return histories.computeIfAbsent(family, key -> new LazyFamilyHistory(this::stats));
    }

    private TrackedRun track(Run run) {
        SubmissionRecord record = match(run);
        TrackedRun tracked = new TrackedRun(runs.size(), run, record, families.identity(run, record));
        runs.put(run.key(), tracked);
        latest.addLast(tracked);
        if (latest.size() > LATE_RECORD_RUNS) {
            latest.removeFirst();
        }
        return tracked;
    }

    private @Nullable SubmissionRecord match(Run run) {
        SubmissionRecord record = records.claim(run);
        JobFamily family = record == null ? null : families.of(record);
        if (record != null && family != null) {
            family.markReported(record);
        }
        return record;
    }

    private void update(TrackedRun tracked, Run run, @Nullable SubmissionRecord known) {
        JobFamily former = families.of(tracked.identity());
        if (former != null) {
            historyOf(former).remove(tracked);
            former.remove(tracked);
        }
        SubmissionRecord record = known != null ? known : match(run);
        tracked.update(run, record, families.identity(run, record));
        JobFamily family = families.add(tracked, former);
        if (tracked.stage() == TrackedRun.Stage.ENDED) {
            addEnded(tracked);
        }
        if (family != null) {
            historyOf(family).restore(tracked);
        }
        addIfInterrupted(tracked);
    }

    /** Measures an ended run, and adds it to what is kept across families. */
    private void addEnded(TrackedRun tracked) {
        JobFamily family = families.of(tracked.identity());
        if (family == null) {
            return;
        }
        List<Resource> uncounted = new ArrayList<>(Resource.ALL);
        uncounted.removeIf(resource -> tracked.measurement(resource).measured());
        tracked.measure(accounting, attempts.before(tracked));
        for (Resource resource : uncounted) {
            RunMeasurement need = tracked.measurement(resource);
            double asked = tracked.request().amount(resource);
            if (asked > 0 && need.measured()) {
                stats(resource).add(tracked.ended(), need.amount() / asked);
            }
        }
        families.addEnded(tracked);
        historyOf(family).addEnded(tracked);
    }

    /** Accounting may report a job's attempts in any order, so later ones that are already known are measured again. */
    private void addIfInterrupted(TrackedRun tracked) {
        if (!tracked.run().state().isInterrupted()) {
            return;
        }
        attempts.add(tracked);
        JobFamily family = families.of(tracked.identity());
        if (family != null) {
            historyOf(family).forgetParts();
        }
        FamilyHistory history =
                family == null ? new FamilyHistory() : historyOf(family).get();
        for (TrackedRun later : List.copyOf(history.recent())) {
            if (InterruptedAttempts.leadsTo(tracked, later)) {
                history.remove(later, TrackedRun.Stage.ENDED);
                later.measure(accounting, attempts.before(later));
                history.add(later, TrackedRun.Stage.ENDED);
            }
        }
    }
}
