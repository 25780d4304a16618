package sadvise.store;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import sadvise.store.sql.ResultRow;

/** Advice that could not be shown at the submission. Repeated advice is one entry with a count. */
public record InboxTable(String user) {
    /** The most entries that are listed. */
    public static final int MOST = 200;

    /**
     * An entry, last added to at a time, by so many submissions since it was last read.
     *
     * @param message as JSON; empty in an entry from store version 2, which has only its text
     * @param ticket that of the last submission; empty if the entry is not about one
     */
    public record Entry(Instant at, int times, boolean unread, String text, String message, String ticket) {}

    /** A submission counts once, however often its entry is written. */
    public Store.Write add(String subject, Instant at, String message, String ticket) {
        return sql -> {
            sql.update(
                    sql.dialect().insertIfAbsent + " INTO inbox VALUES (?, ?, ?, 0, 0, '', '', '')", user, subject, at);
            sql.update(
                    "UPDATE inbox SET at = ?,"
                            + " times = CASE WHEN unread = 1 AND ticket = ? AND ticket <> '' THEN times ELSE times * unread + 1 END,"
                            + " unread = 1, body = '', message = ?, ticket = ? WHERE user = ? AND subject = ?",
                    at,
                    ticket,
                    message,
                    ticket,
                    user,
                    subject);
        };
    }

    /** For news of one event, which several hosts may learn of. */
    public Store.Write addOnce(String subject, Instant at, String message) {
        return sql -> sql.update(
                sql.dialect().insertIfAbsent + " INTO inbox VALUES (?, ?, ?, 1, 1, '', ?, '')",
                user,
                subject,
                at,
                message);
    }

    /** The message of an entry, if there is one and it is unread. */
    public Store.Read<Optional<String>> unreadMessage(String subject) {
        return sql -> sql
                .list(
                        "SELECT message FROM inbox WHERE user = ? AND subject = ? AND unread = 1",
                        ResultRow::text,
                        user,
                        subject)
                .stream()
                .findFirst();
    }

    /** Takes back an unread entry that newer accounting has outdated. */
    public Store.Write withdraw(String subject) {
        return sql -> sql.update(
                "DELETE FROM inbox WHERE user = ? AND subject = ? AND unread = 1 AND times = 1", user, subject);
    }

    /** The newest entries, newest first. */
    public Store.Read<List<Entry>> list(boolean readToo) {
        return sql -> sql.list(
                "SELECT at, times, unread, body, message, ticket FROM inbox WHERE user = ? AND unread >= ? ORDER BY at DESC LIMIT ?",
                row -> new Entry(row.instant(), row.count(), row.count() == 1, row.text(), row.text(), row.text()),
                user,
                readToo ? 0 : 1,
                MOST);
    }

    public Store.Write markRead(Instant from, Instant through) {
        return sql ->
                sql.update("UPDATE inbox SET unread = 0 WHERE user = ? AND at BETWEEN ? AND ?", user, from, through);
    }
}
