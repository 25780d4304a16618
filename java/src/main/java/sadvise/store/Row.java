package sadvise.store;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import sadvise.job.Memory;

/** Reads a row's columns from left to right. */
final class Row {
    private final ResultSet rows;
    private final Map<String, String> shared = new HashMap<>();
    private int column;

    Row(ResultSet rows) {
        this.rows = rows;
    }

    boolean next() throws SQLException {
        column = 0;
        return rows.next();
    }

    String text() throws SQLException {
        return rows.getString(++column);
    }

    /** Text that many rows repeat, held once. */
    String repeated() throws SQLException {
        return shared.computeIfAbsent(text(), text -> text);
    }

    int count() throws SQLException {
        return rows.getInt(++column);
    }

    Instant instant() throws SQLException {
        return Instant.ofEpochMilli(rows.getLong(++column));
    }

    <T> @Nullable T maybe(Function<Long, T> convert) throws SQLException {
        long value = rows.getLong(++column);
        return rows.wasNull() ? null : convert.apply(value);
    }

    @Nullable
    Instant maybeInstant() throws SQLException {
        return maybe(Instant::ofEpochMilli);
    }

    @Nullable
    Duration maybeDuration() throws SQLException {
        return maybe(Duration::ofMillis);
    }

    @Nullable
    Memory maybeMemory() throws SQLException {
        return maybe(Memory::new);
    }

    @Nullable
    Integer maybeCount() throws SQLException {
        return maybe(Long::intValue);
    }
}
