package sadvise.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import sadvise.history.Allocation;
import sadvise.history.Receipt;
import sadvise.history.Run;
import sadvise.history.RunState;
import sadvise.history.Sizing;
import sadvise.history.Usage;
import sadvise.job.Memory;
import sadvise.job.Signature;
import sadvise.job.TimeLimit;
import sadvise.lab.Examples;

class StoreTest {
    private static final Instant NOW = Examples.NOW;
    private static final Run RUN = new Run(
            "lab",
            "7_1",
            "8",
            "ada",
            "acc",
            "main",
            "normal",
            "map|sort'; DROP TABLE runs; --\n",
            RunState.OUT_OF_MEMORY,
            NOW,
            NOW.plusSeconds(1),
            NOW.plusSeconds(61),
            Duration.ofMinutes(1),
            new Allocation(4, 2, 1, Memory.ofGib(8), TimeLimit.unlimited()),
            new Usage(Duration.ofMillis(1500), Memory.ofMib(900), Memory.ofMib(450), 2, Memory.ofKib(3), 80, null),
            new Signature("/a.sh", "shape", "line"));
    private static final Receipt RECEIPT = new Receipt(
            "t-1",
            "ada",
            NOW,
            "a.sh",
            RUN.signature(),
            "body",
            Memory.ofMib(5),
            new Sizing(Memory.ofGib(4), Duration.ofHours(1), 4),
            new Sizing(Memory.ofGib(1), null, null),
            Sizing.NONE,
            "7");

    @TempDir
    Path folder;

    private final List<String> log = new CopyOnWriteArrayList<>();

    private Store open() {
        return new Store(folder, Clock.fixed(NOW, ZoneOffset.UTC), log::add);
    }

    private Sql connect() throws SQLException {
        return new Sql(DriverManager.getConnection("jdbc:sqlite:" + folder.resolve("store.db")));
    }

    @Test
    void whatIsWrittenComesBackWholeAndOnlyToItsUserAndCluster() {
        try (Store store = open()) {
            store.write(new Runs("a").put(List.of(RUN, RUN)));
            store.write(new Receipts("a").put(RECEIPT));
        }
        try (Store store = open()) {
            assertThat(store.read(new Runs("a").of("ada", 10)).join()).containsExactly(RUN);
            assertThat(store.read(new Receipts("a").of("ada", 10)).join()).containsExactly(RECEIPT);
            assertThat(store.read(new Runs("a").of("bob", 10)).join()).isEmpty();
            assertThat(store.read(new Runs("b").of("ada", 10)).join()).isEmpty();
        }
    }

    @Test
    void aStoreOfTheFirstVersionOpensWhole() throws SQLException {
        try (Sql sql = connect()) {
            Schema.migrate(sql, 1);
            new Runs("").put(List.of(RUN)).run(sql);
            new Receipts("").put(RECEIPT).run(sql);
            new Inbox("ada").add("subject", NOW, "advice").run(sql);
        }
        try (Store store = open()) {
            assertThat(store.read(Schema::versionOf).join())
                    .isEqualTo(Schema.CURRENT)
                    .isGreaterThan(1);
            assertThat(store.read(new Runs("").of("ada", 10)).join()).containsExactly(RUN);
            assertThat(store.read(new Receipts("").of("ada", 10)).join()).containsExactly(RECEIPT);
            assertThat(store.read(new Inbox("ada").list(false)).join())
                    .containsExactly(new Inbox.Entry(NOW, 1, true, "advice"));
            assertThat(store.read(Ledger.waivers("", NOW)).join()).isEmpty();
        }
    }

    @Test
    void aStoreFromANewerVersionIsLeftUntouched() throws SQLException, IOException {
        try (Sql sql = connect()) {
            sql.execute("PRAGMA user_version = 999");
        }
        byte[] before = Files.readAllBytes(folder.resolve("store.db"));
        try (Store store = open()) {
            assertThatThrownBy(
                            () -> store.writeNow(new Receipts("").put(RECEIPT)).join())
                    .hasMessageContaining("from a newer sadvise");
        }
        assertThat(folder.resolve("store.db")).hasBinaryContent(before);
    }

    @Test
    void aCorruptStoreIsSetAsideAndANewOneBegun() throws IOException {
        String garbage = "not a database ".repeat(500);
        Files.writeString(folder.resolve("store.db"), garbage);
        try (Store store = open()) {
            store.write(new Receipts("").put(RECEIPT));
            assertThat(store.read(new Receipts("").of("ada", 10)).join()).containsExactly(RECEIPT);
        }
        assertThat(folder.resolve("store.db.corrupt-" + NOW.toEpochMilli())).hasContent(garbage);
        assertThat(log).anyMatch(line -> line.contains("set aside"));
    }

    @Test
    void writesThatFailAreKeptUntilTheStoreIsBack() throws IOException {
        Path obstacle = Files.createDirectory(folder.resolve("store.db"));
        try (Store store = open()) {
            assertThatThrownBy(
                            () -> store.writeNow(new Receipts("").put(RECEIPT)).join())
                    .hasCauseInstanceOf(SQLException.class);
            Files.delete(obstacle);
            assertThat(store.read(new Receipts("").of("ada", 10)).join()).containsExactly(RECEIPT);
            assertThat(store.problem()).isEmpty();
        }
    }

    @Test
    void likeAdviceIsOneInboxEntryUntilItIsRead() {
        Inbox inbox = new Inbox("ada");
        try (Store store = open()) {
            IntStream.range(0, 3).forEach(i -> store.write(inbox.add("subject", NOW, "advice")));
            assertThat(store.read(inbox.list(false)).join())
                    .extracting(Inbox.Entry::times)
                    .containsExactly(3);
            store.write(inbox.markRead(NOW, NOW));
            assertThat(store.read(inbox.list(false)).join()).isEmpty();
            store.write(inbox.add("subject", NOW, "advice"));
            assertThat(store.read(inbox.list(false)).join())
                    .extracting(Inbox.Entry::times)
                    .containsExactly(1);
        }
    }

    @Test
    void oldRowsExpire() {
        try (Store store = open()) {
            store.write(new Runs("").put(List.of(RUN)));
            store.write(Retention.expire(NOW.plus(Duration.ofDays(9)), Duration.ofDays(10)));
            assertThat(store.read(new Runs("").of("ada", 10)).join()).hasSize(1);
            store.write(Retention.expire(NOW.plus(Duration.ofDays(11)), Duration.ofDays(10)));
            assertThat(store.read(new Runs("").of("ada", 10)).join()).isEmpty();
        }
    }
}
