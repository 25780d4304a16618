package sadvise.store;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import sadvise.store.sql.ResultRow;

/** The mail that waits or has been sent, and what each user wants of it. Login nodes that share a store share these. */
public final class MailTables {
    /** The source of the texts that say since when each login node has had mail on. */
    private static final String NODES = "mail on";

    /** A time further ahead than this was written by a clock that has since been set back. */
    private static final Duration LONGEST_DELAY = Duration.ofDays(1);

    private static final String IS_DUE = "(not_before <= ? OR not_before > ?)";

    /** Which mail a user gets. */
    public enum Choice {
        ON,
        URGENT,
        OFF
    }

    /** The two kinds of mail. */
    public enum Kind {
        URGENT,
        DIGEST
    }

    /**
     * An urgent notice, or a week's digest, which is put together when it is sent.
     *
     * @param message the notice as JSON; empty for a digest
     */
    public record Queued(String id, Kind kind, Instant at, String message) {}

    /** What a user wants, and how often in a row their address has been refused. */
    public record Recipient(Choice choice, int refusals) {}

    /** An unread entry of someone's inbox. */
    public record UnreadEntry(String user, String subject, Instant at, String message, String ticket) {}

    /**
     * The users for whom mail waits.
     *
     * @param waiting those whose address has not been refused
     * @param oldest the time of the oldest mail that waits for one of those
     */
    public record Backlog(int waiting, @Nullable Instant oldest, int refused) {
        public static final Backlog NONE = new Backlog(0, null, 0);
    }

    private MailTables() {}

    /** Notes that a node has mail on, and gives the time since which it has had it on. */
    public static Store.Read<Instant> turnOn(String node, Instant now) {
        return sql -> {
            sql.update(sql.dialect().insertIfAbsent + " INTO texts VALUES (?, ?, ?, '')", NODES, node, now);
            return new KeyValueTable(NODES)
                    .get(node)
                    .run(sql)
                    .map(KeyValueTable.Value::at)
                    .orElse(now);
        };
    }

    public static Store.Write turnOff(String node) {
        return sql -> sql.update("DELETE FROM texts WHERE source = ? AND name = ?", NODES, node);
    }

    public static Store.Write choose(String user, Choice choice) {
        return sql -> {
            addUser(user).run(sql);
            sql.update("UPDATE mail_users SET choice = ? WHERE user = ?", choice, user);
        };
    }

    public static Store.Read<Recipient> recipient(String user) {
        return sql -> sql
                .list(
                        "SELECT choice, refusals FROM mail_users WHERE user = ?",
                        row -> new Recipient(Choice.valueOf(row.text()), row.count()),
                        user)
                .stream()
                .findFirst()
                .orElse(new Recipient(Choice.ON, 0));
    }

    /** One page of everyone's unread entries from a time, oldest first. It follows the last entry of the page before, if any. */
    public static Store.Read<List<UnreadEntry>> unread(Instant from, @Nullable UnreadEntry after, int most) {
        Instant start = after == null ? from : after.at;
        return sql -> sql.list(
                "SELECT user, subject, at, message, ticket FROM inbox WHERE at >= ? AND (at, user, subject) > (?, ?, ?)"
                        + " AND unread = 1 AND message <> '' ORDER BY at, user, subject LIMIT ?",
                row -> new UnreadEntry(row.text(), row.text(), row.instant(), row.text(), row.text()),
                start,
                start,
                after == null ? "" : after.user,
                after == null ? "" : after.subject,
                most);
    }

    /** A user's unread entries from a time, newest first. */
    public static Store.Read<List<UnreadEntry>> unreadOf(String user, Instant from, int most) {
        return sql -> sql.list(
                "SELECT subject, at, message, ticket FROM inbox WHERE user = ? AND at >= ? AND unread = 1"
                        + " AND message <> '' ORDER BY at DESC LIMIT ?",
                row -> new UnreadEntry(user, row.text(), row.instant(), row.text(), row.text()),
                user,
                from,
                most);
    }

    public static Store.Read<List<String>> usersWithUnread(Instant from) {
        return sql -> sql.list("SELECT DISTINCT user FROM inbox WHERE at >= ? AND unread = 1", ResultRow::text, from);
    }

    /** Queues mail, unless the user has had mail with its id. */
    public static Store.Write add(String user, Queued mail) {
        return sql -> {
            addUser(user).run(sql);
            sql.update(
                    sql.dialect().insertIfAbsent + " INTO mail_queue VALUES (?, ?, ?, ?, ?, NULL, 0)",
                    user,
                    mail.id,
                    mail.kind,
                    mail.at,
                    mail.message);
        };
    }

    /** The users who can be sent mail now: those with urgent notices first, and then those tried longest ago. */
    public static Store.Read<List<String>> dueUsers(Instant since, Instant now, int most) {
        return sql -> sql.list(
                "SELECT user FROM mail_queue JOIN mail_users USING (user) WHERE done_at IS NULL AND at >= ? AND "
                        + IS_DUE
                        + " GROUP BY user ORDER BY MIN(CASE WHEN kind = ? THEN 0 ELSE 1 END), MIN(not_before), user LIMIT ?",
                ResultRow::text,
                since,
                now,
                now.plus(LONGEST_DELAY),
                Kind.URGENT,
                most);
    }

    /** Takes a user's mail for this node until a time, unless another node has it. */
    public static Store.Read<Boolean> claim(String user, Instant now, Instant until) {
        return sql -> sql.update(
                        "UPDATE mail_users SET not_before = ? WHERE user = ? AND " + IS_DUE,
                        until,
                        user,
                        now,
                        now.plus(LONGEST_DELAY))
                == 1;
    }

    /** Ends a claim, and says when the user's next mail may go. */
    public static Store.Write release(String user, Instant notBefore, int refusals) {
        return sql -> sql.update(
                "UPDATE mail_users SET not_before = ?, refusals = ? WHERE user = ?", notBefore, refusals, user);
    }

    /** What waits for a user, newest first. */
    public static Store.Read<List<Queued>> waiting(String user, Kind kind, Instant since, int most) {
        return sql -> sql.list(
                "SELECT id, at, message FROM mail_queue WHERE user = ? AND kind = ? AND done_at IS NULL AND at >= ?"
                        + " ORDER BY at DESC, id LIMIT ?",
                row -> new Queued(row.text(), kind, row.instant(), row.text()),
                user,
                kind,
                since,
                most);
    }

    /** Takes what one mail held off the queue. The ids stay, so that it is not queued again. */
    public static Store.Write finish(String user, List<Queued> mail, Instant now, boolean sent) {
        return sql -> {
            for (int i = 0; i < mail.size(); i++) {
                // One row stands for the mail, so that the sum of this column counts mails.
                sql.update(
                        "UPDATE mail_queue SET done_at = ?, sent = ?, message = '' WHERE user = ? AND id = ?",
                        now,
                        sent && i == 0 ? 1 : 0,
                        user,
                        mail.get(i).id);
            }
        };
    }

    /** The mails that all nodes sent in a period. */
    public static Store.Read<Integer> sent(Instant after, Instant through) {
        return sql -> sql.list(
                        "SELECT COALESCE(SUM(sent), 0) FROM mail_queue WHERE done_at > ? AND done_at <= ?",
                        ResultRow::count,
                        after,
                        through)
                .get(0);
    }

    public static Store.Read<Integer> urgentSent(String user, Instant after) {
        return sql -> sql.list(
                        "SELECT COALESCE(SUM(sent), 0) FROM mail_queue WHERE user = ? AND kind = ? AND done_at > ?",
                        ResultRow::count,
                        user,
                        Kind.URGENT,
                        after)
                .get(0);
    }

    /** When a user's last digest was sent, or found not worth sending. */
    public static Store.Read<Optional<Instant>> lastDigest(String user) {
        return sql -> sql.list(
                        "SELECT MAX(done_at) FROM mail_queue WHERE user = ? AND kind = ?",
                        row -> Optional.ofNullable(row.maybeInstant()),
                        user,
                        Kind.DIGEST)
                .get(0);
    }

    public static Store.Read<Backlog> backlog(Instant since) {
        return sql -> sql.list(
                        "SELECT COUNT(DISTINCT CASE WHEN refusals = 0 THEN user END), MIN(CASE WHEN refusals = 0 THEN at END),"
                                + " COUNT(DISTINCT CASE WHEN refusals > 0 THEN user END)"
                                + " FROM mail_queue JOIN mail_users USING (user) WHERE done_at IS NULL AND at >= ?",
                        row -> new Backlog(row.count(), row.maybeInstant(), row.count()),
                        since)
                .get(0);
    }

    private static Store.Write addUser(String user) {
        return sql ->
                sql.update(sql.dialect().insertIfAbsent + " INTO mail_users VALUES (?, ?, 0, 0)", user, Choice.ON);
    }
}
