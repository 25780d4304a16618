package sadvise.store;

import java.time.Instant;
import java.util.List;

/** Advice that could not be shown at the submission. Like advice is one entry with a count. */
public record InboxTable(String user) {
    /** The most entries that are listed. */
    public static final int MOST = 200;

    /** An entry, last added to at a time, by so many submissions since it was last read. */
    public record Entry(Instant at, int times, boolean unread, String body) {}

    public Store.Write add(String subject, Instant at, String body) {
        return sql -> {
            if (sql.update(
                            "UPDATE inbox SET at = ?, times = times * unread + 1, unread = 1, body = ? WHERE user = ? AND subject = ?",
                            at,
                            body,
                            user,
                            subject)
                    == 0) {
                sql.update("INSERT INTO inbox VALUES (?, ?, ?, 1, 1, ?)", user, subject, at, body);
            }
        };
    }

    /** Takes back an unread entry that newer accounting has outdated. */
    public Store.Write withdraw(String subject) {
        return sql -> sql.update(
                "DELETE FROM inbox WHERE user = ? AND subject = ? AND unread = 1 AND times = 1", user, subject);
    }

    /** The newest entries, newest first. */
    public Store.Read<List<Entry>> list(boolean readToo) {
        return sql -> sql.list(
                "SELECT at, times, unread, body FROM inbox WHERE user = ? AND unread >= ? ORDER BY at DESC LIMIT ?",
                row -> new Entry(row.instant(), row.count(), row.count() == 1, row.text()),
                user,
                readToo ? 0 : 1,
                MOST);
    }

    public Store.Write markRead(Instant from, Instant through) {
        return sql ->
                sql.update("UPDATE inbox SET unread = 0 WHERE user = ? AND at BETWEEN ? AND ?", user, from, through);
    }
}
