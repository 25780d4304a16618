package sadvise.store;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import sadvise.job.Memory;

/** A connection that binds and reads the project's own types. Values are always bound, never joined into SQL. */
public final class Sql implements AutoCloseable {
    /** Makes a value from the current row. */
    interface RowReader<T> {
        T read(Row row) throws SQLException;
    }

    private final Connection connection;
    private final Map<String, PreparedStatement> prepared = new HashMap<>();

    Sql(Connection connection) {
        this.connection = connection;
    }

    int update(String sql, @Nullable Object... values) throws SQLException {
        return bind(sql, values).executeUpdate();
    }

    <T> List<T> list(String sql, RowReader<T> reader, @Nullable Object... values) throws SQLException {
        List<T> results = new ArrayList<>();
        try (ResultSet rows = bind(sql, values).executeQuery()) {
            Row row = new Row(rows);
            while (row.next()) {
                results.add(reader.read(row));
            }
        }
        return results;
    }

    /** Runs a statement that takes no values and is not run often. */
    void execute(String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    /** Does all of the work or none of it. */
    void inTransaction(Store.Write work) throws SQLException {
        // IMMEDIATE takes the write lock at once: a reader that tries to become a writer fails without waiting.
        execute("BEGIN IMMEDIATE");
        try {
            work.run(this);
            execute("COMMIT");
        } catch (SQLException | RuntimeException e) {
            // The driver discards a statement that has failed.
            forgetStatements();
            try {
                execute("ROLLBACK");
            } catch (SQLException alreadyRolledBack) {
                e.addSuppressed(alreadyRolledBack);
            }
            throw e;
        }
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }

    void forgetStatements() throws SQLException {
        List<PreparedStatement> statements = List.copyOf(prepared.values());
        prepared.clear();
        for (PreparedStatement statement : statements) {
            statement.close();
        }
    }

    private PreparedStatement bind(String sql, @Nullable Object... values) throws SQLException {
        PreparedStatement statement = prepared.get(sql);
        if (statement == null) {
            statement = connection.prepareStatement(sql);
            prepared.put(sql, statement);
        }
        for (int i = 0; i < values.length; i++) {
            statement.setObject(i + 1, stored(values[i]));
        }
        return statement;
    }

    /** Times and lengths of time are stored as milliseconds, and memory as bytes. */
    private static @Nullable Object stored(@Nullable Object value) {
        if (value instanceof Instant instant) {
            return instant.toEpochMilli();
        }
        if (value instanceof Duration duration) {
            return duration.toMillis();
        }
        if (value instanceof Memory memory) {
            return memory.bytes();
        }
        return value instanceof Enum<?> constant ? constant.name() : value;
    }
}
