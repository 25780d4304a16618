package sadvise.sync;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.sqlite.JDBC;
import sadvise.job.Digest;
import sadvise.lab.Examples;
import sadvise.policy.AuditEvent;
import sadvise.policy.LimitOverride;
import sadvise.scheduler.slurm.SlurmCommands;
import sadvise.store.AuditTables;
import sadvise.store.Store;
import sadvise.store.sql.Schema;
import sadvise.store.sql.SqlConnection;
import sadvise.store.sql.SqlDialect;
import sadvise.store.sql.SqliteFile;
import sadvise.system.BackgroundTasks;

class AuditJournalTest {
    /** As version 0.1.0 wrote it. */
    private static final String SPOOLED = """
        {"events":[{"at":"2027-03-10T12:00:00.123456789Z","user":"ada","kind":"OVERRIDDEN","limit":"why","job":"fold",\
        "detail":"2 CPUs is over the limit of 1 CPU","reason":"a deadline"}],"waivers":[{"user":"ada","limit":"why",\
        "family":"f","job":"fold","sizes":[{"measure":"CPUS","amount":2}],"reason":"a deadline","grantedBy":"",\
        "at":"2027-03-10T12:00:00.123456789Z","expires":"2027-03-17T12:00:00Z"}]}
        """;

    @Test
    void aSpoolAndAnEntryOfTheFirstReleaseOpenWholeAndAreOneEntry(@TempDir Path directory) throws Exception {
        try (SqlConnection sql = new SqlConnection(
                JDBC.createConnection("jdbc:sqlite:" + directory.resolve("store.db"), new Properties()),
                SqlDialect.SQLITE)) {
            Schema.migrate(sql, 2);
            sql.update(
                    "INSERT INTO audit VALUES (?, ?, 'ada', 'OVERRIDDEN', 'why', 'fold', '2 CPUs is over the limit of 1 CPU', 'a deadline')",
                    Digest.of(
                            "AuditEvent[at=2027-03-10T12:00:00.123456789Z, user=ada, kind=OVERRIDDEN, limit=why, job=fold, "
                                    + "detail=2 CPUs is over the limit of 1 CPU, reason=a deadline]"),
                    Examples.NOW);
        }
        Files.writeString(directory.resolve("spool.jsonl"), SPOOLED);
        Clock clock = Clock.fixed(Examples.NOW, ZoneOffset.UTC);
        List<String> log = new ArrayList<>();
        try (Store store = new Store(new SqliteFile(directory), clock, log::add);
                BackgroundTasks background = new BackgroundTasks(log::add)) {
            new AuditJournal(
                            directory,
                            new HostServices(
                                    new SlurmCommands(Map.of()),
                                    store,
                                    "",
                                    background,
                                    clock,
                                    log::add,
                                    new HostCounters(),
                                    false))
                    .replay();
            assertThat(store.read(AuditTables.events("", Instant.EPOCH, true, 0, 10))
                            .join())
                    .containsExactly(AuditEvent.withoutJob(
                                    Examples.NOW,
                                    "ada",
                                    AuditEvent.Kind.OVERRIDDEN,
                                    "why",
                                    "2 CPUs is over the limit of 1 CPU",
                                    "a deadline")
                            .withJob("fold"));
            assertThat(store.read(AuditTables.overrides("ada", Examples.NOW)).join())
                    .extracting(LimitOverride::reason)
                    .containsExactly("a deadline");
        }
        assertThat(log).isEmpty();
    }
}
