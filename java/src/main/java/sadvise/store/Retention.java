package sadvise.store;

import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.Set;
import java.util.concurrent.atomic.LongAdder;
import sadvise.job.Plural;
import sadvise.policy.AuditEvent;
import sadvise.store.sql.Schema;
import sadvise.store.sql.SqlConnection;

/** Removes what is too old to keep. */
public final class Retention {
    private static final Duration MESSAGES = Duration.ofDays(30);

    private Retention() {}

    /** Deletes all that is stored of a user, and gives the number of rows. */
    public static Store.Read<Long> deleteUser(String user) {
        return sql -> {
            LongAdder rows = new LongAdder();
            sql.inTransaction(same -> rows.add(deleteAllButAudit(sql, user) + deleteAudit(sql, user)));
            return rows.sum();
        };
    }

    /** The same in a site's store, with an audit entry that says who did it. An admin's audit entries are kept. */
    public static Store.Read<Long> deleteUserOnRecord(String user, boolean userIsAdmin, String admin, Instant now) {
        return sql -> {
            LongAdder rows = new LongAdder();
            sql.inTransaction(same -> {
                long entries = userIsAdmin ? 0 : deleteAudit(sql, user);
                rows.add(deleteAllButAudit(sql, user) + entries);
                if (rows.sum() > 0) {
                    String detail = "by " + admin + ": " + Plural.of(rows.sum(), "record") + ", of which " + entries
                            + " in the audit log";
                    AuditTables.add(AuditEvent.withoutJob(now, user, AuditEvent.Kind.FORGOTTEN, "", detail, ""))
                            .run(sql);
                }
            });
            return rows.sum();
        };
    }

    /** A checked job is left until Slurm drops it: without its row and its ruling, it would be audited as unenforced. */
    private static long deleteAllButAudit(SqlConnection sql, String user) throws SQLException {
        long rows = 0;
        for (String table : Schema.TABLES) {
            if (!Set.of("texts", "audit", "audit_totals", "checked_jobs").contains(table)) {
                rows += sql.update("DELETE FROM " + table + " WHERE user = ?", user);
            }
        }
        return rows;
    }

    private static long deleteAudit(SqlConnection sql, String user) throws SQLException {
        return sql.update("DELETE FROM audit WHERE user = ? AND kind <> ?", user, AuditEvent.Kind.FORGOTTEN);
    }

    public static Store.Write expire(Instant now, Duration records) {
        Instant oldest = now.minus(records);
        return sql -> {
            sql.update("DELETE FROM runs WHERE COALESCE(ended, submitted) < ?", oldest);
            sql.update("DELETE FROM receipts WHERE at < ?", oldest);
            sql.update("DELETE FROM audit WHERE at < ?", oldest);
            sql.update("DELETE FROM waivers WHERE expires < ?", oldest);
            sql.update("DELETE FROM inbox WHERE at < ?", now.minus(MESSAGES));
            sql.update("DELETE FROM notices WHERE at < ?", oldest);
            // Longer than the inbox, whose entries would otherwise be mailed again.
            sql.update("DELETE FROM mail_queue WHERE at < ?", now.minus(MESSAGES.multipliedBy(2)));
            GuardTables.expire(now).run(sql);
            WatchTables.expire(now).run(sql);
        };
    }
}
