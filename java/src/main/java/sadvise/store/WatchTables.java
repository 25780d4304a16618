package sadvise.store;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;

/** The warnings that were given of running jobs and of work on login nodes, and which service watches the jobs. */
public final class WatchTables {
    private static final String KEY = " WHERE user = ? AND job = ? AND started = ? AND topic = ?";
    private static final String LEASE = "watch";
    private static final Duration KEPT = Duration.ofDays(30);

    /**
     * What a warning is about.
     *
     * @param job a job's id, or a digest of a login node and a program
     * @param started tells one attempt of a job from the next
     */
    public record WarningKey(String user, String job, Instant started, String topic) {}

    /** How far the warnings of one thing have gone, counted from 1, and when the last was given. */
    public record Warning(WarningKey key, int stage, Instant at) {}

    /** An inbox entry that its user has neither read nor been shown. */
    public record Unshown(String user, String subject, Instant at, String message) {}

    private WatchTables() {}

    /** Takes or renews the lease on watching jobs. Its holder keeps it, since the samples are in that one's memory. */
    public static Store.Read<Boolean> holdLease(String service, Instant now, Duration duration) {
        return sql -> {
            sql.update(sql.dialect().insertIfAbsent + " INTO texts VALUES ('', ?, 0, '')", LEASE);
            return sql.update(
                            "UPDATE texts SET at = ?, body = ? WHERE source = '' AND name = ?"
                                    + " AND (body = ? OR at <= ? OR at > ?)",
                            now,
                            service,
                            LEASE,
                            service,
                            now.minus(duration),
                            now.plus(duration.multipliedBy(10)))
                    == 1;
        };
    }

    public static Store.Write releaseLease(String service) {
        return sql -> sql.update("UPDATE texts SET at = 0 WHERE source = '' AND name = ? AND body = ?", LEASE, service);
    }

    public static Store.Read<List<Warning>> warnings() {
        return sql -> sql.list(
                "SELECT user, job, started, topic, stage, at FROM watch_warnings",
                row -> new Warning(
                        new WarningKey(row.internedText(), row.text(), row.instant(), row.internedText()),
                        row.count(),
                        row.instant()));
    }

    /**
     * Stores a stage together with its entries, or nothing if the store does not have the stage before it.
     *
     * @param subject that of its inbox entry; empty if it has none
     */
    public static Store.Read<Boolean> advance(Warning next, String subject, List<Store.Write> entries) {
        WarningKey key = next.key;
        int unshown = subject.isEmpty() ? 0 : 1;
        return sql -> {
            AtomicBoolean advanced = new AtomicBoolean();
            sql.inTransaction(same -> {
                if (next.stage == 1) {
                    sql.update(
                            sql.dialect().insertIfAbsent + " INTO watch_warnings VALUES (?, ?, ?, ?, 0, 0, '', 0)",
                            key.user,
                            key.job,
                            key.started,
                            key.topic);
                }
                advanced.set(sql.update(
                                "UPDATE watch_warnings SET stage = ?, at = ?, subject = ?, unshown = ?" + KEY
                                        + " AND stage = ?",
                                next.stage,
                                next.at,
                                subject,
                                unshown,
                                key.user,
                                key.job,
                                key.started,
                                key.topic,
                                next.stage - 1)
                        == 1);
                for (Store.Write entry : advanced.get() ? entries : List.<Store.Write>of()) {
                    entry.run(sql);
                }
            });
            return advanced.get();
        };
    }

    public static Store.Write remove(WarningKey key) {
        return sql -> sql.update("DELETE FROM watch_warnings" + KEY, key.user, key.job, key.started, key.topic);
    }

    public static Store.Write removeOlder(String topic, Instant oldest) {
        return sql -> sql.update("DELETE FROM watch_warnings WHERE topic = ? AND at < ?", topic, oldest);
    }

    /** Oldest first. */
    public static Store.Read<List<Unshown>> unshown(Instant since) {
        return sql -> sql.list(
                "SELECT DISTINCT i.user, i.subject, i.at, i.message FROM watch_warnings w JOIN inbox i"
                        + " ON i.user = w.user AND i.subject = w.subject"
                        + " WHERE w.unshown = 1 AND w.at >= ? AND i.unread = 1 ORDER BY i.at",
                row -> new Unshown(row.text(), row.text(), row.instant(), row.text()),
                since);
    }

    public static Store.Write setShown(Unshown entry, boolean shown) {
        return sql -> sql.update(
                "UPDATE watch_warnings SET unshown = ? WHERE user = ? AND subject = ? AND at <= ?",
                shown ? 0 : 1,
                entry.user,
                entry.subject,
                entry.at);
    }

    static Store.Write expire(Instant now) {
        return sql -> sql.update("DELETE FROM watch_warnings WHERE at < ?", now.minus(KEPT));
    }
}
