package sadvise.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.SQLException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import sadvise.estimate.waits.PastWait;
import sadvise.history.Allocation;
import sadvise.history.CutRestoration;
import sadvise.history.RecordedCut;
import sadvise.history.ResourceAmounts;
import sadvise.history.Run;
import sadvise.history.RunState;
import sadvise.history.SubmissionRecord;
import sadvise.history.Usage;
import sadvise.job.CommandSignature;
import sadvise.job.Memory;
import sadvise.job.MemoryRequest;
import sadvise.job.TimeLimit;
import sadvise.lab.Examples;
import sadvise.policy.AuditEvent;
import sadvise.policy.LimitMeasure;
import sadvise.policy.MeasuredAmount;
import sadvise.store.sql.Database;
import sadvise.store.sql.ResultRow;
import sadvise.store.sql.Schema;
import sadvise.store.sql.SqlConnection;
import sadvise.store.sql.SqlDialect;

/** What holds of the store on either engine. */
abstract class StoreContract {
    static final Instant NOW = Examples.NOW;
    static final Run RUN = new Run(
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
            NOW.plusMillis(500),
            NOW.plusSeconds(1),
            NOW.plusSeconds(61),
            Duration.ofMinutes(1),
            new Allocation(4, 2, 1, Memory.ofGib(8), TimeLimit.unlimited()),
            new Usage(Duration.ofMillis(1500), Memory.ofMib(900), Memory.ofMib(450), 2, Memory.ofKib(3), 80, null),
            new CommandSignature("/a.sh", "shape", "line"));
    static final SubmissionRecord RECORD = new SubmissionRecord(
            "t-1",
            "ada",
            NOW,
            "a.sh",
            RUN.signature(),
            "body",
            Memory.ofMib(5),
            new ResourceAmounts(Memory.ofGib(4), Duration.ofHours(1), 4),
            new ResourceAmounts(Memory.ofGib(1), null, null),
            ResourceAmounts.NONE,
            "7",
            40);

    final List<String> log = new CopyOnWriteArrayList<>();

    abstract Database database();

    /** A connection that has not touched the schema. */
    abstract SqlConnection connect() throws SQLException;

    Store open() {
        return new Store(database(), Clock.fixed(NOW, ZoneOffset.UTC), log::add);
    }

    @Test
    void aStoreFromANewerVersionIsLeftUntouched() throws SQLException {
        try (SqlConnection sql = connect()) {
            Schema.migrate(sql, 1);
            sql.execute(
                    sql.dialect() == SqlDialect.SQLITE
                            ? "PRAGMA user_version = 999"
                            : "INSERT INTO versions VALUES (999)");
        }
        try (Store store = open()) {
            assertThatThrownBy(() ->
                            store.writeNow(new SubmissionTable("").put(RECORD)).join())
                    .hasMessageContaining("from a newer sadvise");
        }
        try (SqlConnection sql = connect()) {
            assertThat(Schema.versionOf(sql)).isEqualTo(999);
            assertThat(sql.list("SELECT ticket FROM receipts", ResultRow::text)).isEmpty();
        }
    }

    @Test
    void anAuditEntryWrittenTwiceIsOneAndUsersDifferByCase() {
        AuditEvent event = new AuditEvent(
                NOW,
                "ada",
                AuditEvent.Kind.WARNED,
                "it",
                "job",
                "détail 🧬",
                "",
                "12",
                "lab",
                "compute",
                List.of(new MeasuredAmount(LimitMeasure.CPUS, 8)));
        try (Store store = open()) {
            store.write(AuditTables.add(event));
            store.write(AuditTables.add(event));
            assertThat(store.read(AuditTables.events("", Instant.EPOCH, true, 0, 10))
                            .join())
                    .containsExactly(event);
            assertThat(store.read(AuditTables.limitRecord("ada", Instant.EPOCH, NOW))
                            .join()
                            .warnings())
                    .hasSize(1);
            assertThat(store.read(AuditTables.limitRecord("Ada", Instant.EPOCH, NOW))
                            .join()
                            .warnings())
                    .isEmpty();
        }
    }

    @Test
    void ofTwoNodesOnlyOneGetsEachTurnEvenAfterTheClockIsSetBack() {
        Lease leases = new Lease("sync");
        Duration pause = Duration.ofMinutes(1);
        try (Store one = open();
                Store other = open()) {
            assertThat(one.read(leases.acquire(NOW, pause)).join()).isTrue();
            assertThat(other.read(leases.acquire(NOW.plusSeconds(59), pause)).join())
                    .isFalse();
            assertThat(other.read(leases.acquire(NOW.plusSeconds(60), pause)).join())
                    .isTrue();
            assertThat(one.read(leases.acquire(NOW.minus(Duration.ofHours(1)), pause))
                            .join())
                    .isTrue();
        }
    }

    @Test
    void aUsersRecordsCanBeDeleted() {
        try (Store store = open()) {
            store.write(new RunTable("").put(List.of(RUN)));
            Stream.of("ada", "bob")
                    .forEach(user -> store.write(new InboxTable(user).add("subject", NOW, "advice", "")));
            assertThat(store.read(Retention.deleteUser("ada")).join()).isEqualTo(2);
            assertThat(store.read(new RunTable("").of("ada", 10)).join()).isEmpty();
            assertThat(store.read(new InboxTable("ada").list(true)).join()).isEmpty();
            assertThat(store.read(new InboxTable("bob").list(true)).join()).hasSize(1);
        }
    }

    @Test
    void whatIsWrittenComesBackWholeAndOnlyToItsUserAndCluster() {
        try (Store store = open()) {
            store.write(new RunTable("a").put(List.of(RUN, RUN)));
            store.write(new SubmissionTable("a").put(RECORD));
        }
        try (Store store = open()) {
            assertThat(store.read(new RunTable("a").of("ada", 10)).join()).containsExactly(RUN);
            assertThat(store.read(new SubmissionTable("a").of("ada", 10)).join())
                    .containsExactly(RECORD);
            assertThat(store.read(new RunTable("a").of("bob", 10)).join()).isEmpty();
            assertThat(store.read(new RunTable("b").of("ada", 10)).join()).isEmpty();
        }
    }

    @Test
    void aStoreOfTheFirstVersionOpensWhole() throws SQLException {
        try (SqlConnection sql = connect()) {
            Schema.migrate(sql, 1);
            // The first version's tables are today's without their last columns.
            sql.execute("ALTER TABLE runs ADD COLUMN memory_kind TEXT");
            sql.execute("ALTER TABLE runs ADD COLUMN eligible BIGINT");
            sql.execute("ALTER TABLE runs ADD COLUMN values_digest TEXT");
            new RunTable("").put(List.of(RUN)).run(sql);
            sql.execute("ALTER TABLE runs DROP COLUMN values_digest");
            sql.execute("ALTER TABLE runs DROP COLUMN memory_kind");
            sql.execute("ALTER TABLE runs DROP COLUMN eligible");
            sql.execute("ALTER TABLE receipts ADD COLUMN tasks INT");
            sql.execute("ALTER TABLE receipts ADD COLUMN values_digest TEXT");
            new SubmissionTable("").put(RECORD).run(sql);
            sql.execute("ALTER TABLE receipts DROP COLUMN values_digest");
            sql.execute("ALTER TABLE receipts DROP COLUMN tasks");
            sql.update("INSERT INTO inbox VALUES ('ada', 'subject', ?, 1, 1, 'advice')", NOW);
        }
        try (Store store = open()) {
            assertThat(store.read(Schema::versionOf).join())
                    .isEqualTo(Schema.CURRENT)
                    .isGreaterThan(1);
            assertThat(store.read(new RunTable("").of("ada", 10)).join()).containsExactly(RUN.withEligible(null));
            assertThat(store.read(new SubmissionTable("").of("ada", 10)).join())
                    .usingRecursiveFieldByFieldElementComparatorIgnoringFields("tasks")
                    .containsExactly(RECORD)
                    .allMatch(record -> record.tasks() == 1);
            assertThat(store.read(new InboxTable("ada").list(false)).join())
                    .containsExactly(new InboxTable.Entry(NOW, 1, true, "advice", "", ""));
            assertThat(store.read(AuditTables.overrides("", NOW)).join()).isEmpty();
        }
    }

    @Test
    void keepsTheValuesOfACommandLine() {
        CommandSignature signature = new CommandSignature("/a.sh", "shape", "line", "values");
        try (Store store = open()) {
            store.write(new RunTable("").put(List.of(RUN.withSignature(signature))));
            store.write(new SubmissionTable("").put(RECORD.withSignature(signature)));
            assertThat(store.read(new RunTable("").of("ada", 10)).join()).containsExactly(RUN.withSignature(signature));
            assertThat(store.read(new SubmissionTable("").of("ada", 10)).join())
                    .containsExactly(RECORD.withSignature(signature));
        }
    }

    @Test
    void aNoticeThatSeveralHostsPostIsCountedAndReadOnce() {
        InboxTable inbox = new InboxTable("ada");
        try (Store store = open()) {
            store.write(inbox.addOnce("kill", NOW, "[]"));
            store.write(inbox.markRead(NOW, NOW));
            store.write(inbox.addOnce("kill", NOW.plusSeconds(9), "[]"));
            assertThat(store.read(inbox.list(true)).join())
                    .containsExactly(new InboxTable.Entry(NOW, 1, false, "", "[]", ""));
        }
    }

    @Test
    void givesOneWaitForAlikeJobsOfOneHour() {
        Run later = RUN.withRawId("9").withStart(NOW.plusSeconds(900));
        Run nextDay = RUN.with()
                .rawId("10")
                .submit(NOW.plusSeconds(86_400))
                .eligible(NOW.plusSeconds(90_000))
                .start(NOW.plusSeconds(90_600))
                .build();
        List<Run> runs = List.of(
                RUN, later, nextDay, RUN.withRawId("11").withEligible(null).withPartition("held"));
        try (Store store = open()) {
            store.write(new RunTable("").put(runs));
            assertThat(store.read(new RunTable("").waitsSince("ada", NOW, 10)).join())
                    .hasSize(2)
                    .containsExactlyInAnyOrderElementsOf(PastWait.of(runs));
        }
    }

    @Test
    void keepsTheKindOfMemoryOption() {
        Run perCpu = RUN.withAllocation(new Allocation(4, 2, 1, Memory.ofGib(8), null, MemoryRequest.Kind.PER_CPU));
        try (Store store = open()) {
            store.write(new RunTable("").put(List.of(perCpu)));
            assertThat(store.read(new RunTable("").of("ada", 10)).join()).containsExactly(perCpu);
        }
    }

    @Test
    void likeAdviceIsOneInboxEntryUntilItIsRead() {
        InboxTable inbox = new InboxTable("ada");
        try (Store store = open()) {
            IntStream.range(0, 3).forEach(i -> store.write(inbox.add("subject", NOW, "advice", "")));
            assertThat(store.read(inbox.list(false)).join())
                    .extracting(InboxTable.Entry::times)
                    .containsExactly(3);
            store.write(inbox.markRead(NOW, NOW));
            assertThat(store.read(inbox.list(false)).join()).isEmpty();
            store.write(inbox.add("subject", NOW, "advice", ""));
            assertThat(store.read(inbox.list(false)).join())
                    .extracting(InboxTable.Entry::times)
                    .containsExactly(1);
        }
    }

    @Test
    void usersWhoWereAdvisedSinceATimeAreListed() {
        try (Store store = open()) {
            store.write(new SubmissionTable("").put(RECORD));
            assertThat(store.read(new SubmissionTable("").usersAdvisedSince(NOW))
                            .join())
                    .containsExactly("ada");
            assertThat(store.read(new SubmissionTable("").usersAdvisedSince(NOW.plusSeconds(1)))
                            .join())
                    .isEmpty();
        }
    }

    @Test
    void oldRowsExpire() {
        try (Store store = open()) {
            store.write(new RunTable("").put(List.of(RUN)));
            store.write(Retention.expire(NOW.plus(Duration.ofDays(9)), Duration.ofDays(10)));
            assertThat(store.read(new RunTable("").of("ada", 10)).join()).hasSize(1);
            store.write(Retention.expire(NOW.plus(Duration.ofDays(11)), Duration.ofDays(10)));
            assertThat(store.read(new RunTable("").of("ada", 10)).join()).isEmpty();
        }
    }

    @Test
    void theGuardKeepsACutsFirstTimeAndLargestOriginalAndTakesEachStepOnce() {
        try (Store store = open()) {
            store.write(GuardTables.add("ada", new RecordedCut("a", "", RecordedCut.Kind.TIME, 60, 600), NOW));
            store.write(GuardTables.add(
                    "ada", new RecordedCut("a", "", RecordedCut.Kind.TIME, 60, 120), NOW.plusSeconds(1)));
            store.write(GuardTables.noteSubmission("ada", "a", "", NOW.plusSeconds(2), Duration.ofMinutes(2), false));
            store.write(GuardTables.noteSubmission("ada", "a", "", NOW.plusSeconds(3), Duration.ZERO, false));
            store.write(GuardTables.noteSubmission("ada", "a", "", NOW.plusSeconds(4), Duration.ZERO, true));
            store.write(GuardTables.noteSubmission("ada", "b", "", NOW.plusSeconds(5), Duration.ZERO, false));
            assertThat(store.read(GuardTables.timeCuts()).join())
                    .containsExactly(new GuardTables.WatchedCut(
                            "ada",
                            new RecordedCut("a", "", RecordedCut.Kind.TIME, 60, 600),
                            NOW,
                            Duration.ofMinutes(2),
                            NOW.plusSeconds(4),
                            NOW.plusSeconds(2),
                            NOW.plusSeconds(3)));

            CutRestoration done = new CutRestoration(
                    "ada", "7_1", RecordedCut.Kind.TIME, CutRestoration.State.DONE, 60, 600, "place", NOW);
            List<String> written = new CopyOnWriteArrayList<>();
            for (CutRestoration action : List.of(done, done, done.in(CutRestoration.State.STARTED, NOW))) {
                store.write(GuardTables.advance(action, List.of(sql -> written.add("entry"))));
            }
            assertThat(store.read(GuardTables.actionsSince(NOW)).join()).containsExactly(done);
            assertThat(written).hasSize(1);
        }
    }

    @Test
    void aUserKeepsOnlyTheirNewestCuts() {
        try (Store store = open()) {
            for (int minutes = 1; minutes <= GuardTables.CUTS_PER_USER + 2; minutes++) {
                store.write(GuardTables.add(
                        "ada",
                        new RecordedCut("a", "", RecordedCut.Kind.TIME, minutes, 5_000),
                        NOW.plusSeconds(minutes)));
            }
            assertThat(store.read(GuardTables.timeCuts()).join())
                    .hasSize(GuardTables.CUTS_PER_USER)
                    .allMatch(watched -> watched.cut().amount() > 2);
        }
    }
}
