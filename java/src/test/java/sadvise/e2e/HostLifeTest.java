package sadvise.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static sadvise.e2e.ScriptedSite.ADVICE;
import static sadvise.e2e.ScriptedSite.SBATCH;

import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import sadvise.lab.Alone;
import sadvise.lab.Login;
import sadvise.lab.PrivateSlurm;
import sadvise.lab.Result;
import sadvise.lab.Shell;

/** A personal host's start and end, and the submissions that meet it dead, hung or unable to start. */
@Alone
class HostLifeTest {
    private final ScriptedSite site = new ScriptedSite(PrivateSlurm.shared());
    private final Login login = site.login;

    @AfterEach
    void close() {
        site.close();
    }

    @Test
    void theHostKeepsNothingOfTheCommandThatStartedIt() {
        Result result =
                login.run("export JAVA_HOME=/none JAVA_TOOL_OPTIONS=-Xmx1k _JAVA_OPTIONS=-Xmx1k API_KEY=hush; echo $("
                        + SBATCH + " 2>&1 7>&1 200>&1)");
        assertThat(result.ok()).matches(ADVICE + " \\d+");
        assertThat(site.heard("opened"))
                .singleElement()
                .asString()
                .contains("service=false")
                .endsWith("[HOME, LC_ALL, PATH, SLURM_CONF, XDG_CONFIG_HOME, XDG_RUNTIME_DIR, XDG_STATE_HOME]");
        String proc = "/proc/" + host().pid();
        assertThat(login.run("readlink " + proc + "/cwd").ok()).isEqualTo("/");
        assertThat(login.run("cut -d' ' -f6 " + proc + "/stat /proc/self/stat")
                        .ok()
                        .lines())
                .as("sessions")
                .doesNotHaveDuplicates();
        assertThat(login.run("grep -o '/.*libjnidispatch.*' " + proc + "/maps").ok())
                .contains("/lib/sadvise/native/");
    }

    @Test
    void sbatchInsideAJobUsesARunningHostButStartsNone() {
        assertThat(login.run("SLURM_JOB_ID=1 " + SBATCH).err()).isEmpty();
        assertThat(login.hosts()).isEmpty();
        site.startHost();
        assertThat(login.run("SLURM_JOB_ID=1 " + SBATCH).err()).contains(ADVICE);
    }

    @Test
    void fiftyFirstSubmissionsStartOneHost() {
        Result result = login.run("for i in $(seq 50); do " + SBATCH + " & done; wait");
        assertThat(result.ok().lines()).hasSize(50).doesNotHaveDuplicates();
        // Fifty writers share the stream, so a newline can land after another's text.
        assertThat(result.err().replace("\n", ""))
                .as("trace: %s", site.read("trace"))
                .isEqualTo(ADVICE.repeat(50));
        assertThat(login.hosts()).hasSize(1);
        assertThat(site.heard("opened")).hasSize(1);
    }

    @Test
    void anIdleHostClosesItsResponderAndTheNextSubmissionStartsAnother() {
        login.set("SADVISE_IDLE_SECONDS", 1);
        site.assertAdvised();
        Shell.await("the host has ended", () -> login.hosts().isEmpty());
        assertThat(site.heard("closed")).hasSize(1);
        site.assertAdvised();
    }

    @Test
    void aHostWhoseSocketIsRemovedMakesWay() {
        site.startHost();
        login.run("rm -r run/sadvise").ok();
        Shell.await("the host has closed", () -> !site.heard("closed").isEmpty());
        site.assertAdvised();
    }

    @Test
    void aKilledHostIsReplaced() {
        site.assertAdvised();
        kill();
        site.assertAdvised();
        assertThat(site.heard("opened")).hasSize(2);
    }

    @Test
    void aStoppedHostIsWaitedForOnceAndUsedAgainWhenItIsBack() {
        site.startHost();
        login.run("kill -STOP " + host().pid()).ok();
        site.assertUnadvised("missed the deadline");
        site.assertUnadvised("missed a deadline within the last minute");

        login.run("kill -CONT " + host().pid()).ok();
        Shell.await(
                "the host shows that it is back",
                () -> !login.run("find run -type s -newer run/sadvise/*.slow")
                        .ok()
                        .isEmpty());
        site.assertAdvised();
        Shell.await(
                "both calls whose shim had given up have been passed on",
                () -> site.heard("timeout=PT0S").size() == 2);
    }

    @Test
    void aHungHostThatIsKilledIsReplacedAtOnce() {
        site.startHost();
        login.run("kill -STOP " + host().pid()).ok();
        site.assertUnadvised("missed the deadline");
        kill();
        site.assertAdvised();
    }

    @Test
    void withNoJavaAStartIsTriedOnceAMinute() {
        login.write("site.toml", "java_home = '/no/java'\n");
        site.assertUnadvised("closed the connection");
        Shell.await("the host has ended", () -> login.hosts().isEmpty());
        site.assertUnadvised("a host failed to start within the last minute");
        assertThat(site.hostLog())
                .containsOnlyOnce("no Java 17 or newer in /no/java; correct java_home in the site config");

        login.write("site.toml", "");
        login.run("touch -d '-61 seconds' run/sadvise/*").ok();
        site.assertAdvised();
    }

    @Test
    void aHostThatHangsWhileStartingIsWaitedForOnce() {
        // The responder's first note then blocks, as nothing reads it.
        login.run("mkfifo heard").ok();
        site.assertUnadvised("missed the deadline");
        site.assertUnadvised("missed a deadline within the last minute");
    }

    @Test
    void aMissingHostProgramCostsNoSubmission() {
        login.run("rm install/bin/sadvised").ok();
        site.assertUnadvised("install/bin/sadvised: No such file or directory");
    }

    /** Needs root, to mount. The mount is private to the command and the host that it starts. */
    @ParameterizedTest
    @ValueSource(strings = {"ro", "size=4k"})
    void aReadOnlyOrFullStateFolderStopsNeitherTheJobNorTheHost(String mountOption) {
        Result result = login.run("mkdir state && unshare --mount sh -c "
                + Shell.quote("mount -t tmpfs -o " + mountOption
                        + " none state && ! cp install/bin/sadvised state 2>/dev/null && SADVISE_TEST_SHOUT=9000 "
                        + SBATCH));
        assertThat(result.ok()).matches("\\d+");
        assertThat(result.err()).isEqualTo(ADVICE + "\n");
    }

    @Test
    void pathsMayBeLongAndNotAscii() {
        String directory = "$HOME/é " + "x".repeat(150);
        Result result = login.run("export XDG_RUNTIME_DIR=\"" + directory + "\" XDG_STATE_HOME=\"" + directory
                + "\"; mkdir \"$XDG_RUNTIME_DIR\" && " + SBATCH + " && ls \"$XDG_RUNTIME_DIR/sadvise\"");
        assertThat(result.err()).isEqualTo(ADVICE + "\n");
        assertThat(result.ok()).contains(".lock", ".log");
    }

    @Test
    void anotherClusterGetsAnotherHost() {
        site.startHost();
        login.run("cp slurm.conf other.conf && SLURM_CONF=$HOME/other.conf " + SBATCH)
                .ok();
        assertThat(login.hosts()).hasSize(2);
    }

    @Test
    void theLogIsSetAsideWhenItGrows() {
        site.tell("SHOUT", "600000").assertAdvised();
        Shell.await(
                "the log is set aside",
                () -> login.run("ls state/sadvise/*.log.1 state/sadvise/*.log").status() == 0);
        assertThat(site.hostLog()).isEmpty();
    }

    @Test
    void anAdvisorThatThrowsIsLoggedWithoutItsMessage() {
        site.tell("THROW", "planted-token").assertUnadvised("the advisor failed");
        assertThat(site.hostLog())
                .contains("IllegalStateException", "ScriptedResponder.judge")
                .doesNotContain("planted-token");
        site.tell("THROW", "").assertAdvised();
    }

    @ParameterizedTest
    @CsvSource({
        "personal_host = false, forbids personal hosts",
        "service_socket = /unquoted, 'site.toml, line 1: service_socket must be'"
    })
    void noHostStartsAgainstTheSiteConfig(String line, String cause) {
        login.write("site.toml", line);
        login.set("SADVISE_SITE_CONFIG", login.write("own.toml", "personal_host = true"));
        site.assertUnadvised(cause);
        assertThat(login.hosts()).isEmpty();
    }

    private ProcessHandle host() {
        List<ProcessHandle> hosts = login.hosts();
        assertThat(hosts).hasSize(1);
        return hosts.get(0);
    }

    private void kill() {
        host().destroyForcibly();
        Shell.await(
                "the host's lock is free",
                () -> login.run("flock -n run/sadvise/*.lock true").status() == 0);
    }
}
