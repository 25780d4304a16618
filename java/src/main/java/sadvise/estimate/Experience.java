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
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sadvise.cluster.Accounting;
import sadvise.cluster.Demand;
import sadvise.history.Receipt;
import sadvise.history.Run;
import sadvise.job.Digest;
import sadvise.job.Memory;
import sadvise.job.Signature;
import sadvise.job.Submission;

/** What is known of one user's jobs. Not safe for use by several threads. */
public final class Experience {
    /** How many of the latest runs may still be matched to a receipt that comes after them. */
    private static final int LATE_RECEIPT_RUNS = 64;

    /** A script that is checked or fixed without its arguments is judged by the runs that had some. */
    private static final String NO_ARGUMENTS = Digest.of("");

    private record Source(String name, String script, String shape) {}

    private final Accounting accounting;
    private final Habits memoryHabits = new Habits();
    private final Habits timeHabits = new Habits();
    private final Map<Run.Key, Entry> entries = new HashMap<>();
    private final Map<String, Family> families = new LinkedHashMap<>();
    private final Map<String, Family> aliases = new HashMap<>();
    private final Map<Source, Identity> identities = new HashMap<>();
    private final Deque<Entry> latest = new ArrayDeque<>();
    private final Attempts attempts = new Attempts();
    private final Kin kin = new Kin();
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
                created, entry -> identity(entry.run, entry.receipt).key())) {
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
        Family family = familyFor(identity(receipt.name(), receipt.signature()));
        if (family != null) {
            family.cuts.add(receipt);
            if (awaited) {
                family.expect(receipt);
            }
            if (!receipt.bodyDigest().isEmpty()) {
                aliases.put(bodyAlias(receipt.bodyDigest(), receipt.signature()), family);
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
        Identity identity = identity(submission.request().name(), submission.signature());
        Ask ask = Ask.of(submission, demand, identity);
        Family family = find(submission);
        Collection<Entry> relatives =
                family == null || family.recent().isEmpty() ? kin.of(identity, submission.signature(), ask) : List.of();
        if (!relatives.isEmpty()) {
            family = new Family(identity, memoryHabits, timeHabits);
            relatives.forEach(family::count);
        }
        return new Similar(family, identity.formsFamily(), ask);
    }

    /** A stable key, the same for all submissions and runs of one job. Jobs that form no family are keyed by name. */
    public String familyOf(Submission submission) {
        return keyOf(identity(submission.request().name(), submission.signature()));
    }

    public String familyOf(Run run) {
        Entry entry = entries.get(run.key());
        return keyOf(identity(run, entry == null ? null : entry.receipt));
    }

    /** What to call a submission's family. */
    public String familyName(Submission submission) {
        return identity(submission.request().name(), submission.signature()).label();
    }

    public String familyName(Run run) {
        return identity(run, null).label();
    }

    /** The families that have runs. Interactive sessions and unknown wrapped commands are in none. */
    public List<Family> families() {
        return families.values().stream().filter(family -> !family.isEmpty()).toList();
    }

    /** Whether a like submission or run has no recorded end, so that fresher accounting could change the advice. */
    public boolean awaitsEnd(Submission submission) {
        Family own = families.get(familyOf(submission));
        Family compared = find(submission);
        return (own != null && own.awaitsEnd(submission.at()))
                || (compared != null && compared.awaitsEnd(submission.at()));
    }

    /** The memory per node that similar runs' peaks or kills show a job to need, or null with no evidence. */
    public @Nullable Memory memoryFloor(Submission submission, Demand demand) {
        return similarTo(submission, demand).memoryFloor();
    }

    /** Every job that died of a cut, oldest first. */
    public List<WrongCut> wrongCuts() {
        return families.values().stream()
                .flatMap(family -> family.cuts.wrong().stream())
                .sorted(Comparator.comparing(WrongCut::ended))
                .toList();
    }

    /** A submission's own family, or else the one that the same job has under less exact knowledge. */
    private @Nullable Family find(Submission submission) {
        Signature signature = submission.signature();
        String name = submission.request().name();
        Family own = families.get(identity(name, signature).key());
        if (own != null && !own.recent().isEmpty()) {
            return own;
        }
        String byName = identity(name, Signature.UNKNOWN).key();
        return Stream.of(
                        aliases.get(bodyAlias(submission.bodyDigest(), signature)),
                        signature.shape().isEmpty() || signature.shape().equals(NO_ARGUMENTS)
                                ? aliases.get(
                                        signature.script().isEmpty() ? byName : Identity.scriptKey(signature.script()))
                                : null,
                        families.get(byName))
                .filter(family -> family != null && !family.recent().isEmpty())
                .findFirst()
                .orElse(own);
    }

    private Entry create(Run run) {
        Receipt receipt = claim(run);
        Entry entry =
                new Entry(entries.size(), run, Ask.of(run, Entry.submitted(run), identity(run, receipt), receipt));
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
        Family family = receipt == null
                ? null
                : families.get(identity(receipt.name(), receipt.signature()).key());
        if (receipt != null && family != null) {
            family.arrived(receipt);
        }
        return receipt;
    }

    private void submit(Entry entry) {
        Family family = place(entry);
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
        Family family = place(entry);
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
        entry.ask = Ask.of(run, Entry.submitted(run), identity(run, entry.receipt), entry.receipt);
        entry.stage = Entry.stageOf(run);
        Family family = place(entry);
        if (family != null) {
            count(entry, family);
        }
    }

    private void count(Entry entry, Family family) {
        if (entry.stage == Entry.Stage.ENDED) {
            entry.read(accounting, attempts.before(entry));
            kin.add(entry, family.identity);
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

    private @Nullable Family place(Entry entry) {
        Family family = familyFor(identity(entry.run, entry.receipt));
        if (family == entry.family) {
            return family;
        }
        if (entry.family != null) {
            entry.family.leave(entry);
        }
        if (family != null) {
            family.join(entry);
            Signature signature = entry.run.signature();
            if (!signature.equals(Signature.UNKNOWN)) {
                aliases.put(identity(entry.run.name(), Signature.UNKNOWN).key(), family);
            }
            if (!signature.script().isEmpty()) {
                aliases.put(Identity.scriptKey(signature.script()), family);
            }
            aliases.remove("");
        }
        return family;
    }

    private @Nullable Family familyFor(Identity identity) {
        return identity.formsFamily()
                ? families.computeIfAbsent(identity.key(), key -> new Family(identity, memoryHabits, timeHabits))
                : null;
    }

    private Identity identity(Run run, @Nullable Receipt receipt) {
        return identity(run.name(), receipt == null ? run.signature() : receipt.signature());
    }

    private Identity identity(String name, Signature signature) {
        return identities.computeIfAbsent(
                new Source(name, signature.script(), signature.shape()), source -> Identity.of(name, signature));
    }

    private static String keyOf(Identity identity) {
        return identity.formsFamily() ? identity.key() : "alone:" + identity.stem();
    }

    private static String bodyAlias(String bodyDigest, Signature signature) {
        return "body:" + bodyDigest + ":" + signature.shape();
    }
}
