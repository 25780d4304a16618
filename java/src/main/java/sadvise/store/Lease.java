package sadvise.store;

import java.time.Duration;
import java.time.Instant;

/** A lease on work that only one of the login nodes that share a store should do at a time. */
public record Lease(String work) {
    /** Acquires the lease, unless it was acquired or renewed within its duration. */
    public Store.Read<Boolean> acquire(Instant now, Duration duration) {
        return sql -> {
            sql.update(sql.dialect().insertIfAbsent + " INTO texts VALUES ('', ?, 0, '')", work);
            // A lease in the future was taken by a clock that has since been set back.
            return sql.update(
                            "UPDATE texts SET at = ? WHERE source = '' AND name = ? AND (at <= ? OR at > ?)",
                            now,
                            work,
                            now.minus(duration),
                            now.plus(duration.multipliedBy(10)))
                    == 1;
        };
    }

    /** Renews the lease while long work goes on. */
    public Store.Write renew(Instant now) {
        return sql -> sql.update("UPDATE texts SET at = ? WHERE source = '' AND name = ?", now, work);
    }
}
