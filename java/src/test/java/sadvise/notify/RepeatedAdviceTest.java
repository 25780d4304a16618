package sadvise.notify;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import sadvise.bridge.HostOptions;
import sadvise.bridge.HostReply;
import sadvise.bridge.HostRequest;
import sadvise.daemon.Daemon;
import sadvise.job.SlurmOption;
import sadvise.lab.Examples;
import sadvise.render.text.MessageText;

/** What a user is told as submissions repeat, on a clock that the test moves. */
class RepeatedAdviceTest {
    @TempDir
    Path home;

    private Instant now = Examples.NOW;
    private Daemon service;

    @BeforeEach
    void start() throws IOException {
        Path site = Files.writeString(
                home.resolve("site.toml"),
                "cluster = \"" + Path.of("config/cluster.toml").toAbsolutePath() + "\"");
        InstantSource source = () -> now;
        service = Daemon.start(
                new HostOptions(false, site),
                Map.of("HOME", home.toString(), "SLURM_CONF", "/nonexistent"),
                source.withZone(ZoneOffset.UTC),
                MessageText::of,
                line -> {});
    }

    @AfterEach
    void stop() {
        service.close();
    }

    private String submit(String config, String memory) throws IOException {
        HostRequest.Submit call = new HostRequest.Submit(
                "sbatch",
                List.of("sbatch", "--wrap=true"),
                List.of(new SlurmOption("mem", memory)),
                0,
                List.of(),
                "/",
                Map.of(),
                true,
                false,
                200,
                new HostRequest.FileText("config.toml", config, ""),
                List.of(),
                List.of(),
                Duration.ofSeconds(30));
        return ((HostReply.Verdict) service.answer(((Number) Files.getAttribute(home, "unix:uid")).longValue(), call))
                .text();
    }

    @Test
    void aLoopShowsItsAdviceOnceButAnotherRequestGetsItsOwn() throws IOException {
        assertThat(submit("", "128G")).contains("--mem=120G");
        for (int i = 0; i < 10; i++) {
            now = now.plus(Duration.ofMinutes(1));
            assertThat(submit("", "128G")).isEmpty();
        }
        assertThat(submit("", "64G")).contains("--mem=60G");
    }

    @Test
    void adviceThatIsPassedOverShrinksToOneLineAndARestartDoesNotForget() throws IOException {
        for (int i = 0; i < 3; i++) {
            assertThat(submit("", "128G")).contains("rules out");
            now = now.plus(Duration.ofHours(1));
        }
        stop();
        start();
        assertThat(submit("", "128G")).hasLineCount(1).contains("as before", "--mem=120G");
    }

    @Test
    void repeatAlwaysTurnsThatOff() throws IOException {
        for (int i = 0; i < 5; i++) {
            assertThat(submit("repeat = \"always\"", "128G")).contains("rules out");
        }
    }

    @Test
    void aBrokenConfigIsHeardOfOnceAndChangesNoJob() throws IOException {
        assertThat(submit("mode = \"apply\"\napply.resorces = []", "128G"))
                .contains("config.toml:2: unknown key", "--mem=120G")
                .doesNotContain("submitting");
        assertThat(submit("mode = \"apply\"\napply.resorces = []", "1G")).isEmpty();
    }
}
