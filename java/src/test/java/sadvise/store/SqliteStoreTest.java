package sadvise.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import sadvise.lab.ManualClock;
import sadvise.lab.Shell;
import sadvise.store.sql.Database;
import sadvise.store.sql.ResultRow;
import sadvise.store.sql.SqlConnection;
import sadvise.store.sql.SqlDialect;
import sadvise.store.sql.SqliteFile;

class SqliteStoreTest extends StoreContract {
    @TempDir
    Path directory;

    @Override
    Database database() {
        return new SqliteFile(directory);
    }

    @Override
    SqlConnection connect() throws SQLException {
        return new SqlConnection(
                DriverManager.getConnection("jdbc:sqlite:" + directory.resolve("store.db")), SqlDialect.SQLITE);
    }

    @Test
    void aCorruptStoreIsSetAsideAndANewOneBegun() throws IOException {
        String garbage = "not a database ".repeat(500);
        Files.writeString(directory.resolve("store.db"), garbage);
        try (Store store = open()) {
            store.write(new SubmissionTable("").put(RECORD));
            assertThat(store.read(new SubmissionTable("").of("ada", 10)).join()).containsExactly(RECORD);
        }
        assertThat(directory.resolve("store.db.corrupt-" + NOW.toEpochMilli())).hasContent(garbage);
        assertThat(log).anyMatch(line -> line.contains("set aside"));
    }

    @Test
    void aWriteThatFindsNoRoomInTheQueueIsNeverSaidToBeOnDisk() {
        CompletableFuture<Boolean> released = new CompletableFuture<>();
        try (Store store = open()) {
            CompletableFuture<Boolean> holding = store.tryWrite(sql -> released.join());
            Shell.await("the store is stuck", store::isStuck);
            for (int before = -1; store.pendingWrites() > before; store.write(sql -> {})) {
                before = store.pendingWrites();
            }
            CompletableFuture<Boolean> written = store.writeNow(new SubmissionTable("").put(RECORD));
            released.complete(true);
            assertThat(holding.join()).isTrue();
            assertThatThrownBy(written::join).hasMessageContaining("too many writes are waiting");
        }
    }

    @Test
    void droppedWritesAreLoggedAndCountedInTheStatus() {
        CompletableFuture<Boolean> released = new CompletableFuture<>();
        try (Store store = open()) {
            CompletableFuture<Boolean> holding = store.tryWrite(sql -> released.join());
            IntStream.range(0, 20_003).forEach(each -> store.write(sql -> {}));
            String problem = store.problem();
            released.complete(true);
            assertThat(holding.join()).isTrue();
            assertThat(problem).endsWith("queue was full: 3");
        }
        assertThat(log).hasSize(2).last().asString().endsWith("queue was full: 3");
    }

    @Test
    void aReadIsAwaitedBehindALongQueueButNotBehindAHungOperation() {
        ManualClock clock = new ManualClock();
        CompletableFuture<Boolean> released = new CompletableFuture<>();
        try (Store store = new Store(database(), clock, log::add)) {
            List<CompletableFuture<Integer>> loads = IntStream.range(0, 8)
                    .mapToObj(number -> store.read(sql -> {
                        clock.advance(Duration.ofSeconds(4));
                        return sql.list(
                                        "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT 100000) SELECT i FROM n",
                                        ResultRow::count)
                                .size();
                    }))
                    .toList();
            assertThat(store.awaitWhileResponsive(loads.get(7))).contains(100_000);

            assertThat(store.awaitWhileResponsive(store.read(sql -> {
                        while (!released.isDone()) {
                            clock.advance(Duration.ofSeconds(1));
                            Thread.onSpinWait();
                        }
                        return true;
                    })))
                    .isEmpty();
            released.complete(true);
        }
    }

    @Test
    void writesThatFailAreKeptUntilTheStoreIsBack() throws IOException {
        Path obstacle = Files.createDirectory(directory.resolve("store.db"));
        try (Store store = open()) {
            assertThatThrownBy(() ->
                            store.writeNow(new SubmissionTable("").put(RECORD)).join())
                    .hasCauseInstanceOf(SQLException.class);
            Files.delete(obstacle);
            assertThat(store.read(new SubmissionTable("").of("ada", 10)).join()).containsExactly(RECORD);
            assertThat(store.problem()).isEmpty();
        }
    }
}
