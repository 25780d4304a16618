package sadvise.notify;

import java.time.Clock;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import sadvise.store.InboxTable;
import sadvise.store.NoticeTable;
import sadvise.store.Store;
import sadvise.system.Deadline;
import sadvise.system.LruMap;

/** What one user has been told, on a terminal or in their inbox. */
public final class NoticeLog {
    private static final int MOST_NOTICES = 2_000;

    private final String user;
    private final Store store;
    private final Clock clock;
    private final CompletableFuture<Map<String, NoticeTable.Notice>> notices;

    public NoticeLog(String user, Store store, Clock clock) {
        this.user = user;
        this.store = store;
        this.clock = clock;
        this.notices = store.read(new NoticeTable(user).newest(MOST_NOTICES))
                .exceptionally(failure -> List.of())
                .thenApply(NoticeLog::bySubject);
    }

    Instant now() {
        return clock.instant();
    }

    /** Notes that a subject has come up, and says whether this is the first time. */
    boolean isNew(String subject, Deadline deadline) {
        return notice(subject, deadline, again -> false).isEmpty();
    }

    /**
     * Notes that a subject has come up, and gives what was known of it before.
     *
     * @param counts whether, given that earlier notice, it is shown this time
     */
    Optional<NoticeTable.Notice> notice(String subject, Deadline deadline, Predicate<NoticeTable.Notice> counts) {
        Map<String, NoticeTable.Notice> known = deadline.await(notices).orElseGet(HashMap::new);
        synchronized (this) {
            NoticeTable.Notice before = known.get(subject);
            NoticeTable.Notice now = new NoticeTable.Notice(
                    subject, now(), before == null ? 1 : before.times() + (counts.test(before) ? 1 : 0));
            known.put(subject, now);
            // A loop's notice is stored once a minute, which is all that a restarted host needs.
            if (before == null
                    || before.times() != now.times()
                    || before.at().getEpochSecond() / 60 != now.at().getEpochSecond() / 60) {
                store.write(new NoticeTable(user).put(now));
            }
            return Optional.ofNullable(before);
        }
    }

    /** Puts a message in the inbox, unless it is empty. The ticket is that of its submission, or empty. */
    void post(String subject, String ticket, List<MessagePart> message) {
        Instant at = now();
        if (!message.isEmpty()) {
            // The store's thread writes the JSON, so that no submission waits for it.
            store.writeSoon(sql -> new InboxTable(user)
                    .add(subject, at, MessageJson.write(message), ticket)
                    .run(sql));
        }
    }

    /** Puts a message in the inbox, unless another host has. */
    void postOnce(String subject, MessagePart message) {
        Instant at = now();
        store.writeSoon(sql -> new InboxTable(user)
                .addOnce(subject, at, MessageJson.write(List.of(message)))
                .run(sql));
    }

    /** Adds steps to a workflow run's entry. An entry that has been read starts anew. */
    void postSteps(String subject, String ticket, MessagePart.Workflow news) {
        Instant at = now();
        InboxTable inbox = new InboxTable(user);
        store.writeSoon(sql -> {
            MessagePart.Workflow whole = news;
            for (MessagePart part :
                    inbox.unreadMessage(subject).run(sql).map(MessageJson::read).orElse(List.of())) {
                whole = part instanceof MessagePart.Workflow earlier ? whole.after(earlier) : whole;
            }
            inbox.add(subject, at, MessageJson.write(List.of(whole)), ticket).run(sql);
        });
    }

    void withdraw(String subject) {
        store.write(new InboxTable(user).withdraw(subject));
    }

    private static Map<String, NoticeTable.Notice> bySubject(List<NoticeTable.Notice> newestFirst) {
        Map<String, NoticeTable.Notice> known = new LruMap<>(MOST_NOTICES);
        for (int i = newestFirst.size() - 1; i >= 0; i--) {
            known.put(newestFirst.get(i).subject(), newestFirst.get(i));
        }
        return known;
    }
}
