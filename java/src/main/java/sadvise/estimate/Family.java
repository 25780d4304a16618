package sadvise.estimate;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;
import sadvise.history.Receipt;
import sadvise.history.Run;

/** One user's runs of one job. */
public final class Family {
    private static final int RECENT = 40;

    /** A submission that has not shown up in accounting by now was refused, or only a test. */
    private static final Duration RECEIPT_WAIT = Duration.ofHours(1);

    final Cuts cuts = new Cuts();

    final Identity identity;
    private final Ledger memory;
    private final Ledger time;
    private final Set<Entry> entries = new LinkedHashSet<>();
    private final List<Entry> recent = new ArrayList<>();
    private final TreeMap<Instant, String> unlinked = new TreeMap<>();

    Family(Identity identity, Habits memoryHabits, Habits timeHabits) {
        this.identity = identity;
        memory = new Ledger(Resource.MEMORY, memoryHabits);
        time = new Ledger(Resource.TIME, timeHabits);
    }

    /** The same from one day to the next. */
    public String key() {
        return identity.key();
    }

    /** The script's or job's name, with {@code *} for what varies. */
    public String name() {
        return identity.label();
    }

    /** Every run, in the order of submission. */
    public List<Run> runs() {
        return entries.stream()
                .sorted(Comparator.<Entry>comparingLong(entry -> entry.ask.at())
                        .thenComparingInt(entry -> entry.serial))
                .map(entry -> entry.run)
                .toList();
    }

    public TrackRecord trackRecord(Resource resource) {
        return ledger(resource).trackRecord();
    }

    Ledger ledger(Resource resource) {
        return resource == Resource.MEMORY ? memory : time;
    }

    boolean isEmpty() {
        return entries.isEmpty();
    }

    /** The latest runs to end, oldest first. */
    List<Entry> recent() {
        return recent;
    }

    void join(Entry entry) {
        entries.add(entry);
        entry.family = this;
    }

    void leave(Entry entry) {
        entries.remove(entry);
        entry.family = null;
    }

    /** Counts a member at its present stage. */
    void count(Entry entry) {
        memory.add(entry);
        time.add(entry);
        if (entry.stage == Entry.Stage.ENDED && Resource.TIME.needed(entry.run) > 0) {
            int at = recent.size();
            while (at > 0 && recent.get(at - 1).ended() > entry.ended()) {
                at--;
            }
            recent.add(at, entry);
            if (recent.size() > RECENT) {
                recent.remove(0);
            }
        }
        if (entry.stage == Entry.Stage.ENDED) {
            cuts.judge(entry);
        }
    }

    /** Undoes {@link #count}, before the member changes. */
    void discount(Entry entry) {
        memory.remove(entry);
        time.remove(entry);
        if (entry.stage == Entry.Stage.ENDED) {
            recent.remove(entry);
        }
    }

    void expect(Receipt receipt) {
        unlinked.put(receipt.at(), receipt.ticket());
    }

    void arrived(Receipt receipt) {
        unlinked.remove(receipt.at(), receipt.ticket());
    }

    boolean awaitsEnd(Instant now) {
        return time.all.open() > 0 || unlinked.ceilingKey(now.minus(RECEIPT_WAIT)) != null;
    }
}
