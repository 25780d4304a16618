package sadvise.sync;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import sadvise.history.Run;
import sadvise.job.InputException;
import sadvise.lab.Login;
import sadvise.lab.PrivateSlurm;
import sadvise.scheduler.slurm.SlurmCommands;
import sadvise.store.RunTable;
import sadvise.store.Store;
import sadvise.store.sql.SqliteFile;

/** Copying a real Slurm's accounting to the store. */
class HistorySyncTest {
    private static final Duration WINDOW = Duration.ofDays(90);
    private static final String USER = System.getProperty("user.name");
    private static Login login;
    private static String job;

    @TempDir
    Path directory;

    @BeforeAll
    static void runAJob() {
        login = PrivateSlurm.shared().login();
        job = login.run("sbatch --parsable -J synced --wrap=true").ok();
        login.awaitEnd(job);
    }

    @AfterAll
    static void logOut() {
        login.close();
    }

    private List<String> sync(Map<String, String> changed, Instant through) throws InputException {
        Map<String, String> environment = new HashMap<>(login.environment());
        environment.putAll(changed);
        try (Store store = open()) {
            new HistorySync(new SlurmCommands(environment), store, "", Clock.systemUTC(), line -> {})
                    .read(USER, through, WINDOW, () -> {});
            return store.read(new RunTable("").of(USER, 9_999)).join().stream()
                    .map(Run::id)
                    .toList();
        }
    }

    private Store open() {
        return new Store(new SqliteFile(directory), Clock.systemUTC(), line -> {});
    }

    @Test
    void readingAgainAddsNoSecondCopy() throws InputException {
        assertThat(sync(Map.of(), null)).containsOnlyOnce(job);
        assertThat(sync(Map.of(), Instant.now())).containsOnlyOnce(job);
    }

    @Test
    void aMarkLeftByAClockThatWasAheadHidesNoJob() throws InputException {
        assertThat(sync(Map.of(), Instant.now().plus(Duration.ofDays(400)))).contains(job);
    }

    @ParameterizedTest
    @ValueSource(strings = {"XST12", "XST-14XDT,0/0,365/25"})
    void neitherTheTimeZoneNorDaylightSavingMovesTheWindow(String zone) throws InputException {
        assertThat(sync(Map.of("TZ", zone), Instant.now())).contains(job);
    }

    @Test
    void halfAReplyIsAnErrorAndLeavesTheMarkWhereItWas() throws InputException {
        login.write("half/sacct", "#!/bin/sh\n" + login.run("command -v sacct").ok() + " \"$@\" | head -c 150\n")
                .toFile()
                .setExecutable(true);
        assertThatThrownBy(() -> sync(Map.of("PATH", login.home() + "/half:" + System.getenv("PATH")), null))
                .hasMessageContaining("sacct");
        try (Store store = open()) {
            assertThat(store.read(new RunTable("").readThrough(USER)).join()).isEmpty();
        }
        assertThat(sync(Map.of(), null)).contains(job);
    }
}
