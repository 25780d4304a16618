package sadvise.store.sql;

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
public final class ResultRow {
    private final ResultSet rows;
    private final Map<String, String> shared = new HashMap<>();
    private int column;

    ResultRow(ResultSet rows) {
        this.rows = rows;
    }

    boolean next() throws SQLException {
        column = 0;
        return rows.next();
    }

    public String text() throws SQLException {
        return rows.getString(++column);
    }

    /** Text that many rows repeat, held once. */
    public String internedText() throws SQLException {
        return shared.computeIfAbsent(text(), text -> text);
    }

    public int count() throws SQLException {
        return rows.getInt(++column);
    }

    public Instant instant() throws SQLException {
        return Instant.ofEpochMilli(rows.getLong(++column));
    }

    public <T> @Nullable T maybe(Function<Long, T> convert) throws SQLException {
        long value = rows.getLong(++column);
        return rows.wasNull() ? null : convert.apply(value);
    }

    public @Nullable Instant maybeInstant() throws SQLException {
        return maybe(Instant::ofEpochMilli);
    }

    public @Nullable Duration maybeDuration() throws SQLException {
        return maybe(Duration::ofMillis);
    }

    public @Nullable Memory maybeMemory() throws SQLException {
        return maybe(Memory::new);
    }

    public @Nullable Integer maybeCount() throws SQLException {
        return maybe(Long::intValue);
    }
}
