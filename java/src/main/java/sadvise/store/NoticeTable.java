package sadvise.store;

import java.time.Instant;
import java.util.List;

/** What a user has been told already, so that they are not nagged. */
public record NoticeTable(String user) {
    /** A subject last came up at a time, and has been shown so many times. */
    public record Notice(String subject, Instant at, int times) {}

    public Store.Write put(Notice notice) {
        return sql ->
                sql.update("REPLACE INTO notices VALUES (?, ?, ?, ?)", user, notice.subject, notice.at, notice.times);
    }

    /** The newest notices, up to a count, newest first. */
    public Store.Read<List<Notice>> newest(int most) {
        return sql -> sql.list(
                "SELECT subject, at, times FROM notices WHERE user = ? ORDER BY at DESC LIMIT ?",
                row -> new Notice(row.text(), row.instant(), row.count()),
                user,
                most);
    }
}
