package sadvise.store;

import java.time.Duration;
import java.time.Instant;

/** Lets the login nodes that share a store take turns at work that only one should do. */
public record Leases(String work) {
    /** Takes the turn if nobody has had one within the pause. */
    public Store.Read<Boolean> acquire(Instant now, Duration pause) {
        return sql -> {
            sql.update(sql.dialect().insertIfAbsent + " INTO texts VALUES ('', ?, 0, '')", work);
            // A turn in the future was taken by a clock that has since been set back.
            return sql.update(
                            "UPDATE texts SET at = ? WHERE source = '' AND name = ? AND (at <= ? OR at > ?)",
                            now,
                            work,
                            now.minus(pause),
                            now.plus(pause.multipliedBy(10)))
                    == 1;
        };
    }

    /** Keeps the turn while long work goes on. */
    public Store.Write renew(Instant now) {
        return sql -> sql.update("UPDATE texts SET at = ? WHERE source = '' AND name = ?", now, work);
    }
}
