package sadvise.watch;

import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import sadvise.job.Plural;
import sadvise.notify.MessageJson;
import sadvise.notify.MessagePart;
import sadvise.store.Store;
import sadvise.store.WatchTables;
import sadvise.store.WatchTables.Unshown;
import sadvise.system.Deadline;

/** The unread warnings to show at their owners' next submissions, held in memory so that none waits for the store. */
public final class UnshownWarnings {
    public static final Duration INTERVAL = Duration.ofSeconds(5);

    private static final Duration RECENT = Duration.ofDays(7);
    private static final int MOST_SHOWN = 3;

    /** One user's entries, and a message with the newest few. */
    public record Pending(List<Unshown> entries, List<MessagePart> message) {
        public static final Pending NONE = new Pending(List.of(), List.of());
    }

    private final Store store;
    private final Clock clock;
    private Map<String, Pending> byUser = new HashMap<>();

    /** Those who have submitted since the store was asked: its answer is out of date for them. */
    private final Set<String> told = new HashSet<>();

    public UnshownWarnings(Store store, Clock clock) {
        this.store = store;
        this.clock = clock;
    }

    /** Reads those of all services. */
    public void refresh() {
        synchronized (this) {
            told.clear();
        }
        Deadline.after(INTERVAL)
                .await(store.read(WatchTables.unshown(clock.instant().minus(RECENT))))
                .ifPresent(entries -> replace(entries.stream()
                        .collect(Collectors.groupingBy(
                                Unshown::user,
                                HashMap::new,
                                Collectors.collectingAndThen(Collectors.toList(), UnshownWarnings::pending)))));
    }

    public synchronized Pending of(String user) {
        return byUser.getOrDefault(user, Pending.NONE);
    }

    /** They stay in the inbox. */
    public synchronized void markShown(Pending shown) {
        for (Unshown entry : shown.entries) {
            byUser.remove(entry.user());
            told.add(entry.user());
            store.writeSoon(WatchTables.setShown(entry, true));
        }
    }

    /** For those of a verdict that never reached the shim. The next refresh finds them again. */
    public void markUnshown(Pending lost) {
        lost.entries.forEach(entry -> store.writeSoon(WatchTables.setShown(entry, false)));
    }

    private static Pending pending(List<Unshown> entries) {
        int hidden = Math.max(0, entries.size() - MOST_SHOWN);
        List<MessagePart> parts = new ArrayList<>();
        entries.stream().skip(hidden).forEach(entry -> parts.addAll(MessageJson.read(entry.message())));
        if (hidden > 0) {
            parts.add(new MessagePart.Note("sadvise inbox has " + Plural.of(hidden, "more such warning"), ""));
        }
        return new Pending(entries, parts);
    }

    private synchronized void replace(Map<String, Pending> fresh) {
        fresh.keySet().removeAll(told);
        byUser = fresh;
    }
}
