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
import sadvise.cluster.Accounting;
import sadvise.cluster.Demand;
import sadvise.history.Receipt;
import sadvise.history.Run;
import sadvise.job.Memory;
import sadvise.job.Submission;

/** What is known of one user's jobs. Not safe for use by several threads. */
public final class Experience {
    /** How many of the latest runs may still be matched to a receipt that comes after them. */
    private static final int LATE_RECEIPT_RUNS = 64;

    private final Accounting accounting;

    private final Map<Run.Key, Entry> entries = new HashMap<>();
    private final Families families = new Families();
    private final Deque<Entry> latest = new ArrayDeque<>();
    private final Attempts attempts = new Attempts();

    private final Receipts receipts = new Receipts();

    public Experience(Accounting accounting) {
        this.accounting = accounting;
    }

    /** Adds a run, or replaces the one with its key. */
    public void add(Run run) {
        Entry entry = entries.get(run.key());
        if (entry == null) {
            entry = create(run);
            submit(entry);
            advance(entry, Entry.stageOf(run));
        } else if (!entry.run.equals(run)) {
            revise(entry, run, entry.receipt);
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
        ordered.sort(Comparator.comparingLong(Entry::submitted)
                .thenComparingInt(run -> run.rawId().length())
                .thenComparing(Run::rawId));
        List<Entry> created = new ArrayList<>();
        ordered.forEach(run -> created.add(create(run)));
        for (Chronicle.Event event : Chronicle.of(
                created, entry -> families.identity(entry.run, entry.receipt).key())) {
            if (!event.foreseen()) {
                arriveEnded(event.entry());
            } else if (event.stage() == Entry.Stage.WAITING) {
                submit(event.entry());
            } else {
                advance(event.entry(), event.stage());
            }
        }
    }

    /** Adds a receipt, or replaces the one with its ticket. */
    public void add(Receipt receipt) {
        boolean awaited = receipts.add(receipt);
        Family family = families.place(receipt);
        if (family != null) {
            family.cuts.add(receipt);
            if (awaited) {
                family.expect(receipt);
            }
        }
        for (Entry entry : latest) {
            if (entry.receipt != null && entry.receipt.ticket().equals(receipt.ticket())) {
                revise(entry, entry.run, receipt);
            } else if (entry.receipt == null && receipt.at().getEpochSecond() <= entry.ask.at()) {
                Receipt own = claim(entry.run);
                if (own != null) {
                    revise(entry, entry.run, own);
                }
            }
        }
    }

    /** The runs that a submission is compared with. */
    public Similar similarTo(Submission submission, Demand demand) {
        Identity identity = families.identity(submission);
        Ask ask = Ask.of(submission, demand, identity);
        return new Similar(families.toCompare(submission, ask), identity.formsFamily(), ask);
    }

    /** A stable key, the same for all submissions and runs of one job. Jobs that form no family are keyed by name. */
    public String familyOf(Submission submission) {
        return families.identity(submission).publicKey();
    }

    public String familyOf(Run run) {
        Entry entry = entries.get(run.key());
        return families.identity(run, entry == null ? null : entry.receipt).publicKey();
    }

    /** What to call a submission's family. */
    public String familyName(Submission submission) {
        return families.identity(submission).label();
    }

    public String familyName(Run run) {
        return families.identity(run, null).label();
    }

    /** The families that have runs. Interactive sessions and unknown wrapped commands are in none. */
    public List<Family> families() {
        return families.all().stream().filter(family -> !family.isEmpty()).toList();
    }

    /** Whether a like submission or run has no recorded end, so that fresher accounting could change the advice. */
    public boolean awaitsEnd(Submission submission) {
        Family own = families.of(submission);
        Family compared = families.closestTo(submission);
        return (own != null && own.awaitsEnd(submission.at()))
                || (compared != null && compared.awaitsEnd(submission.at()));
    }

    /** The memory per node that similar runs' peaks or kills show a job to need, or null with no evidence. */
    public @Nullable Memory memoryFloor(Submission submission, Demand demand) {
        return similarTo(submission, demand).memoryFloor();
    }

    /** Every job that died of a cut, oldest first. */
    public List<WrongCut> wrongCuts() {
        return families.all().stream()
                .flatMap(family -> family.cuts.wrong().stream())
                .sorted(Comparator.comparing(WrongCut::ended))
                .toList();
    }

    private Entry create(Run run) {
        Receipt receipt = claim(run);
        Entry entry = new Entry(
                entries.size(), run, Ask.of(run, Entry.submitted(run), families.identity(run, receipt), receipt));
        entry.receipt = receipt;
        entries.put(run.key(), entry);
        latest.addLast(entry);
        if (latest.size() > LATE_RECEIPT_RUNS) {
            latest.removeFirst();
        }
        return entry;
    }

    private @Nullable Receipt claim(Run run) {
        Receipt receipt = receipts.claim(run);
        Family family = receipt == null ? null : families.of(receipt);
        if (receipt != null && family != null) {
            family.arrived(receipt);
        }
        return receipt;
    }

    private void submit(Entry entry) {
        Family family = families.place(entry);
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

    private void arriveEnded(Entry entry) {
        Family family = families.place(entry);
        entry.stage = Entry.Stage.ENDED;
        for (Resource resource : Resource.ALL) {
            entry.foresee(resource, entry.ask.amount(resource) > 0 ? Forecast.NONE : null);
        }
        if (family != null) {
            count(entry, family);
        }
    }

    private void advance(Entry entry, Entry.Stage stage) {
        Family family = entry.family;
        if (family != null && stage != entry.stage) {
            family.discount(entry);
            entry.stage = stage;
            count(entry, family);
        }
    }

    private void revise(Entry entry, Run run, @Nullable Receipt receipt) {
        if (entry.family != null) {
            entry.family.discount(entry);
        }
        entry.run = run;
        entry.receipt = receipt != null ? receipt : claim(run);
        entry.ask = Ask.of(run, Entry.submitted(run), families.identity(run, entry.receipt), entry.receipt);
        entry.stage = Entry.stageOf(run);
        Family family = families.place(entry);
        if (family != null) {
            count(entry, family);
        }
    }

    private void count(Entry entry, Family family) {
        if (entry.stage == Entry.Stage.ENDED) {
            entry.read(accounting, attempts.before(entry));
            families.noteEnded(entry, family);
        }
        family.count(entry);
        if (entry.stage == Entry.Stage.ENDED && Proof.wasInterrupted(entry.run)) {
            attempts.add(entry);
            rereadAfter(entry, family);
        }
    }

    /** Accounting may report a job's attempts in any order. */
    private void rereadAfter(Entry interrupted, Family family) {
        for (Entry later : List.copyOf(family.recent())) {
            if (Attempts.leadsTo(interrupted, later)) {
                family.discount(later);
                later.read(accounting, attempts.before(later));
                family.count(later);
            }
        }
    }
}
