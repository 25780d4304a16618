package sadvise.estimate;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import sadvise.cluster.AccountingConfig;
import sadvise.cluster.EffectiveRequest;
import sadvise.estimate.choice.Estimator;
import sadvise.estimate.evidence.BadCut;
import sadvise.estimate.evidence.Forecast;
import sadvise.estimate.evidence.RunValidity;
import sadvise.estimate.similar.InterruptedAttempts;
import sadvise.estimate.similar.JobFamilies;
import sadvise.estimate.similar.JobFamily;
import sadvise.estimate.similar.JobIdentity;
import sadvise.estimate.similar.RequestedSize;
import sadvise.estimate.similar.RunEventOrder;
import sadvise.estimate.similar.SubmissionMatcher;
import sadvise.estimate.similar.TrackedRun;
import sadvise.history.Run;
import sadvise.history.SubmissionRecord;
import sadvise.job.Memory;
import sadvise.job.Submission;

/** What is known of one user's jobs. Not safe for use by several threads. */
public final class UserHistory {
    /** How many of the latest runs may still be matched to a receipt that comes after them. */
    private static final int LATE_RECEIPT_RUNS = 64;

    private final AccountingConfig accounting;

    private final Map<Run.Key, TrackedRun> entries = new HashMap<>();
    private final JobFamilies families = new JobFamilies();
    private final Deque<TrackedRun> latest = new ArrayDeque<>();
    private final InterruptedAttempts attempts = new InterruptedAttempts();

    private final SubmissionMatcher records = new SubmissionMatcher();

    public UserHistory(AccountingConfig accounting) {
        this.accounting = accounting;
    }

    /** Adds a run, or replaces the one with its key. */
    public void add(Run run) {
        TrackedRun entry = entries.get(run.key());
        if (entry == null) {
            entry = create(run);
            submit(entry);
            advance(entry, TrackedRun.stageOf(run));
        } else if (!entry.run.equals(run)) {
            revise(entry, run, entry.record);
        }
    }

    /** Adds runs in any order. It goes through them as they happened, so that each is judged on what came before. */
    public void addAll(Collection<Run> runs) {
        Map<Run.Key, Run> fresh = new LinkedHashMap<>();
        for (Run run : runs) {
            if (entries.containsKey(run.key())) {
                add(run);
            } else {
                fresh.put(run.key(), run);
            }
        }
        List<Run> ordered = new ArrayList<>(fresh.values());
        ordered.sort(Comparator.comparingLong(TrackedRun::submitted)
                .thenComparingInt(run -> run.rawId().length())
                .thenComparing(Run::rawId));
        List<TrackedRun> created = new ArrayList<>();
        ordered.forEach(run -> created.add(create(run)));
        for (RunEventOrder.Event event : RunEventOrder.of(
                created, entry -> families.identity(entry.run, entry.record).key())) {
            if (!event.foreseen()) {
                arriveEnded(event.entry());
            } else if (event.stage() == TrackedRun.Stage.WAITING) {
                submit(event.entry());
            } else {
                advance(event.entry(), event.stage());
            }
        }
    }

    /** Adds a receipt, or replaces the one with its ticket. */
    public void add(SubmissionRecord record) {
        boolean awaited = records.add(record);
        JobFamily family = families.place(record);
        if (family != null) {
            family.cuts.add(record);
            if (awaited) {
                family.expect(record);
            }
        }
        for (TrackedRun entry : latest) {
            if (entry.record != null && entry.record.ticket().equals(record.ticket())) {
                revise(entry, entry.run, record);
            } else if (entry.record == null && record.at().getEpochSecond() <= entry.ask.at()) {
                SubmissionRecord own = claim(entry.run);
                if (own != null) {
                    revise(entry, entry.run, own);
                }
            }
        }
    }

    /** The runs that a submission is compared with. */
    public SimilarRuns similarTo(Submission submission, EffectiveRequest effective) {
        JobIdentity identity = families.identity(submission);
        RequestedSize ask = RequestedSize.of(submission, effective, identity);
        return new SimilarRuns(families.toCompare(submission, ask), identity.formsFamily(), ask);
    }

    /** A stable key, the same for all submissions and runs of one job. Jobs that form no family are keyed by name. */
    public String familyOf(Submission submission) {
        return families.identity(submission).publicKey();
    }

    public String familyOf(Run run) {
        TrackedRun entry = entries.get(run.key());
        return families.identity(run, entry == null ? null : entry.record).publicKey();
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

    /** Whether a like submission or run has no recorded end, so that fresher accounting could change the advice. */
    public boolean hasSimilarInFlight(Submission submission) {
        JobFamily own = families.of(submission);
        JobFamily compared = families.closestTo(submission);
        return (own != null && own.awaitsEnd(submission.at()))
                || (compared != null && compared.awaitsEnd(submission.at()));
    }

    /** The memory per node that similar runs' peaks or kills show a job to need, or null with no evidence. */
    public @Nullable Memory memoryFloor(Submission submission, EffectiveRequest effective) {
        return similarTo(submission, effective).memoryFloor();
    }

    /** Every job that died of a cut, oldest first. */
    public List<BadCut> badCuts() {
        return families.all().stream()
                .flatMap(family -> family.cuts.wrong().stream())
                .sorted(Comparator.comparing(BadCut::ended))
                .toList();
    }

    private TrackedRun create(Run run) {
        SubmissionRecord record = claim(run);
        TrackedRun entry = new TrackedRun(
                entries.size(),
                run,
                RequestedSize.of(run, TrackedRun.submitted(run), families.identity(run, record), record));
        entry.record = record;
        entries.put(run.key(), entry);
        latest.addLast(entry);
        if (latest.size() > LATE_RECEIPT_RUNS) {
            latest.removeFirst();
        }
        return entry;
    }

    private @Nullable SubmissionRecord claim(Run run) {
        SubmissionRecord record = records.claim(run);
        JobFamily family = record == null ? null : families.of(record);
        if (record != null && family != null) {
            family.arrived(record);
        }
        return record;
    }

    private void submit(TrackedRun entry) {
        JobFamily family = families.place(entry);
        if (family == null) {
            return;
        }
        for (Resource resource : Resource.ALL) {
            if (entry.ask.amount(resource) > 0) {
                entry.foresee(resource, new Estimator(family, resource, entry.ask).forecast());
            }
        }
        family.count(entry);
    }

    private void arriveEnded(TrackedRun entry) {
        JobFamily family = families.place(entry);
        entry.stage = TrackedRun.Stage.ENDED;
        for (Resource resource : Resource.ALL) {
            entry.foresee(resource, entry.ask.amount(resource) > 0 ? Forecast.NONE : null);
        }
        if (family != null) {
            count(entry, family);
        }
    }

    private void advance(TrackedRun entry, TrackedRun.Stage stage) {
        JobFamily family = entry.family;
        if (family != null && stage != entry.stage) {
            family.discount(entry);
            entry.stage = stage;
            count(entry, family);
        }
    }

    private void revise(TrackedRun entry, Run run, @Nullable SubmissionRecord record) {
        if (entry.family != null) {
            entry.family.discount(entry);
        }
        entry.run = run;
        entry.record = record != null ? record : claim(run);
        entry.ask =
                RequestedSize.of(run, TrackedRun.submitted(run), families.identity(run, entry.record), entry.record);
        entry.stage = TrackedRun.stageOf(run);
        JobFamily family = families.place(entry);
        if (family != null) {
            count(entry, family);
        }
    }

    private void count(TrackedRun entry, JobFamily family) {
        if (entry.stage == TrackedRun.Stage.ENDED) {
            entry.read(accounting, attempts.before(entry));
            families.noteEnded(entry, family);
        }
        family.count(entry);
        if (entry.stage == TrackedRun.Stage.ENDED && RunValidity.wasInterrupted(entry.run)) {
            attempts.add(entry);
            rereadAfter(entry, family);
        }
    }

    /** Accounting may report a job's attempts in any order. */
    private void rereadAfter(TrackedRun interrupted, JobFamily family) {
        for (TrackedRun later : List.copyOf(family.recent())) {
            if (InterruptedAttempts.leadsTo(interrupted, later)) {
                family.discount(later);
                later.read(accounting, attempts.before(later));
                family.count(later);
            }
        }
    }
}
