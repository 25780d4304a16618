package sadvise.notify;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import sadvise.bridge.HostOptions;
import sadvise.bridge.HostReply;
import sadvise.bridge.HostRequest;
import sadvise.daemon.Daemon;
import sadvise.job.SlurmOption;
import sadvise.lab.InProcess;
import sadvise.render.text.MessageText;
import sadvise.store.AuditTables;
import sadvise.store.AuditTotals;
import sadvise.store.Store;
import sadvise.store.sql.SqliteFile;

/** A verdict that was ready just as the shim gave up. The job goes in as it is, and its advice is in the inbox once. */
class UndeliveredVerdictTest {
    @TempDir
    Path home;

    private Daemon service;
    private long uid;

    @BeforeEach
    void start() throws IOException {
        start(false, "");
    }

    private void start(boolean forSite, String config) throws IOException {
        Path site = Files.writeString(
                home.resolve("site.toml"),
                "cluster = \"" + Path.of("config/cluster.toml").toAbsolutePath() + "\"\n" + config);
        uid = ((Number) Files.getAttribute(home, "unix:uid")).longValue();
        service = Daemon.start(
                new HostOptions(forSite, site),
                InProcess.offline(home).environment(),
                Clock.systemUTC(),
                MessageText::of,
                line -> {});
    }

    private HostReply.Verdict submit(String mode, boolean terminal) {
        return (HostReply.Verdict) service.answer(
                uid,
                new HostRequest.Submit(
                        "sbatch",
                        List.of("sbatch", "--wrap=true"),
                        List.of(new SlurmOption("mem", "128G")),
                        0,
                        List.of(),
                        "/",
                        Map.of(),
                        terminal,
                        terminal,
                        200,
                        new HostRequest.FileText("config.toml", "mode = '" + mode + "'", ""),
                        List.of(),
                        List.of(),
                        Duration.ofSeconds(30)));
    }

    private void lose(HostReply.Verdict verdict) {
        service.answer(uid, new HostRequest.Outcome(verdict.ticket(), HostRequest.Choice.UNDELIVERED, ""));
    }

    private String inbox() {
        service.close();
        return new InProcess(InProcess.offline(home).environment(), home, System.getProperty("user.name"), 200)
                .run("inbox")
                .ok();
    }

    @ParameterizedTest
    @CsvSource({"warn, true", "warn, false", "ask, true", "apply, true", "apply, false"})
    void theAdviceIsThereOnceAndClaimsNoChange(String mode, boolean terminal) {
        HostReply.Verdict verdict = submit(mode, terminal);
        assertThat(verdict.set()).hasSize(mode.equals("warn") ? 0 : 1);
        lose(verdict);
        assertThat(service.status().advised()).isEqualTo(1);
        assertThat(service.status().changed()).isZero();
        assertThat(inbox()).containsOnlyOnce("--mem=120G").doesNotContain("similar submissions", "submitt");
    }

    @ParameterizedTest
    @ValueSource(strings = {"warn", "cap", "refuse"})
    void whatALimitWouldHaveDoneLeavesTheAuditLogAndTheCounts(String action) throws IOException {
        service.close();
        Path directory = home.resolve("store");
        start(
                true,
                "store.directory = '%s'\n[[limit]]\nname = 'small'\nmax_mem = '1G'\naction = '%s'"
                        .formatted(directory, action));
        submit("off", true);
        lose(submit("off", true));
        assertThat(service.status().changed()).isEqualTo(action.equals("cap") ? 1 : 0);
        assertThat(service.status().refused()).isEqualTo(action.equals("refuse") ? 1 : 0);
        service.close();
        try (Store store = new Store(new SqliteFile(directory), Clock.systemUTC(), line -> {})) {
            assertThat(store.read(AuditTables.events("", Instant.EPOCH, true, 0, 9))
                            .join())
                    .hasSize(1);
            assertThat(store.read(AuditTotals.all()).join())
                    .extracting(AuditTotals.Total::entries)
                    .containsExactly(1L);
        }
    }

    @Test
    void nobodyCanTakeBackAnotherUsersVerdict() {
        HostReply.Verdict verdict = submit("apply", true);
        service.answer(uid + 1, new HostRequest.Outcome(verdict.ticket(), HostRequest.Choice.UNDELIVERED, ""));
        assertThat(service.status().changed()).isEqualTo(1);
        service.close();
    }

    @Test
    void itCountsOnceAmongOthersOfItsKind() {
        submit("warn", false);
        lose(submit("warn", false));
        assertThat(inbox()).contains("the last of 2 similar submissions");
    }

    @Test
    void aVerdictThatWasShownLeavesNothing() {
        HostReply.Verdict verdict = submit("warn", true);
        service.answer(uid, new HostRequest.Outcome(verdict.ticket(), null, "7"));
        assertThat(inbox()).doesNotContain("--mem=120G");
    }
}
