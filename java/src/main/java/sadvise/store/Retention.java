package sadvise.store;

import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.atomic.LongAdder;
import sadvise.store.sql.Schema;

/** Removes what is too old to keep. */
public final class Retention {
    private static final Duration MESSAGES = Duration.ofDays(30);

    private Retention() {}

    /** Deletes all that is stored of a user, and gives the number of rows. */
    public static Store.Read<Long> deleteUser(String user) {
        return sql -> {
            LongAdder rows = new LongAdder();
            sql.inTransaction(same -> {
                for (String table : Schema.TABLES) {
                    if (!table.equals("texts")) {
                        rows.add(sql.update("DELETE FROM " + table + " WHERE user = ?", user));
                    }
                }
            });
            return rows.sum();
        };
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
            GuardTables.expire(now).run(sql);
        };
    }
}
