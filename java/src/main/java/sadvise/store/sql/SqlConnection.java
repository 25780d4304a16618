package sadvise.store.sql;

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
import sadvise.store.Store;

/** A connection that binds and reads the project's own types. Values are always bound, never joined into SQL. */
public final class SqlConnection implements AutoCloseable {
    /** Makes a value from the current row. */
    public interface RowReader<T> {
        T read(ResultRow row) throws SQLException;
    }

    private static final int COPY_BATCH = 2_000;

    private final Connection connection;
    private final SqlDialect dialect;
    private final Map<String, PreparedStatement> prepared = new HashMap<>();
    private Runnable onRow = () -> {};

    public SqlConnection(Connection connection, SqlDialect dialect) {
        this.connection = connection;
        this.dialect = dialect;
    }

    /** Reports each row that is read, so that a long query can be told from one that hangs. */
    public SqlConnection onEachRow(Runnable listener) {
        onRow = listener;
        return this;
    }

    public SqlDialect dialect() {
        return dialect;
    }

    public int update(String sql, @Nullable Object... values) throws SQLException {
        return bind(sql, values).executeUpdate();
    }

    public <T> List<T> list(String sql, RowReader<T> reader, @Nullable Object... values) throws SQLException {
        List<T> results = new ArrayList<>();
        try (ResultSet rows = bind(sql, values).executeQuery()) {
            ResultRow row = new ResultRow(rows);
            while (row.next()) {
                results.add(reader.read(row));
                onRow.run();
            }
        }
        return results;
    }

    /** Runs one statement for many rows of values, in one exchange with the server. */
    public void updateAll(String sql, List<@Nullable Object[]> rows) throws SQLException {
        for (@Nullable Object[] values : rows) {
            bind(sql, values).addBatch();
        }
        if (!rows.isEmpty()) {
            bind(sql).executeBatch();
        }
    }

    /** Copies a table into the same table of another store, and gives the number of rows. */
    public long copyTable(String table, SqlConnection target) throws SQLException {
        long copied = 0;
        try (Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery("SELECT * FROM " + table)) {
            int columns = rows.getMetaData().getColumnCount();
            List<@Nullable Object[]> batch = new ArrayList<>();
            do {
                batch.clear();
                while (batch.size() < COPY_BATCH && rows.next()) {
                    @Nullable Object[] values = new Object[columns];
                    for (int i = 0; i < columns; i++) {
                        values[i] = rows.getObject(i + 1);
                    }
                    batch.add(values);
                }
                target.inTransaction(same -> same.updateAll(
                        "REPLACE INTO " + table + " VALUES (?" + ", ?".repeat(columns - 1) + ")", batch));
                copied += batch.size();
            } while (batch.size() == COPY_BATCH);
        }
        return copied;
    }

    /** Runs a statement that takes no values and is not run often. */
    public void execute(String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    /** Does all of the work or none of it. */
    public void inTransaction(Store.Write work) throws SQLException {
        execute(dialect.begin);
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
