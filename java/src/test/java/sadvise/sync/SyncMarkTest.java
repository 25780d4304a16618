package sadvise.sync;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import sadvise.cluster.Cluster;
import sadvise.config.SiteConfig;
import sadvise.job.InputException;
import sadvise.lab.ManualClock;
import sadvise.scheduler.slurm.SlurmCommands;
import sadvise.store.RunTable;
import sadvise.store.Store;
import sadvise.store.sql.SqliteFile;
import sadvise.system.BackgroundTasks;

/** Where sync reads from after the store has failed. The sacct here only records the start of each query. */
class SyncMarkTest {
    private static final Duration WINDOW = Duration.ofDays(90);
    private static final Duration HOUR = Duration.ofHours(1);

    @TempDir
    Path directory;

    private final ManualClock clock = new ManualClock();
    private final Instant start = clock.instant();
    private HostServices services;

    @BeforeEach
    void open() throws IOException {
        Files.writeString(
                        directory.resolve("sacct"),
                        "#!/bin/sh\nfor word; do case $word in --starttime=*) echo \"${word#*=}Z\" >\"$0.from\" ;; esac; done\n")
                .toFile()
                .setExecutable(true);
        Path config = Files.createFile(directory.resolve("slurm.conf"));
        services = new HostServices(
                new SlurmCommands(Map.of("SLURM_CONF", config.toString(), "PATH", directory.toString())),
                new Store(new SqliteFile(directory), clock, line -> {}),
                "",
                new BackgroundTasks(line -> {}),
                clock,
                line -> {},
                new HostCounters(),
                false);
    }

    @AfterEach
    void close() {
        services.background().close();
        services.store().close();
    }

    @Test
    void aUsersRunsThatWereNotStoredAreReadAgain() throws IOException {
        UserSync sync = new UserSync(
                new UserHistoryCache("ann", services, Cluster.UNKNOWN::accounting, () -> 100, () -> {}),
                services,
                () -> SiteConfig.ABSENT,
                new RateLimiter(99, HOUR, clock::nanos),
                EarlySacctRead.NONE,
                System::nanoTime);
        sync.pendingFirstRead().ifPresent(first -> first.done().join());
        assertThat(mark("ann")).contains(start);

        execute("ALTER TABLE syncs RENAME TO broken");
        clock.advance(HOUR);
        sync.request(false).orElseThrow().done().join();
        execute("ALTER TABLE broken RENAME TO syncs");
        assertThat(mark("ann")).contains(start);

        clock.advance(HOUR);
        sync.request(false).orElseThrow().done().join();
        assertThat(Instant.parse(
                        Files.readString(directory.resolve("sacct.from")).strip()))
                .isBetween(start.minus(HOUR), start);
        assertThat(mark("ann")).contains(clock.instant());
    }

    @Test
    void theSitesMarkNeverSkipsASliceThatWasNotStored() throws InputException {
        HistorySync sync = services.sync();
        Duration slice = Duration.ofDays(3);
        Instant first = sync.readSite(null, WINDOW, slice, runs -> {}).orElseThrow();
        execute("ALTER TABLE syncs RENAME TO broken");
        assertThat(sync.readSite(first, WINDOW, slice, runs -> {})).isEmpty();
        execute("ALTER TABLE broken RENAME TO syncs");
        assertThat(sync.readSite(first.plus(slice), WINDOW, slice, runs -> {})).isEmpty();
        assertThat(mark("")).contains(first);
        assertThat(sync.readSite(first, WINDOW, slice, runs -> {})).contains(first.plus(slice));
    }

    private Optional<Instant> mark(String user) {
        return services.store().read(new RunTable("").readThrough(user)).join();
    }

    private void execute(String statement) {
        services.store().tryWrite(sql -> sql.execute(statement)).join();
    }
}
