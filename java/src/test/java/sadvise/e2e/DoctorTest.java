package sadvise.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import sadvise.lab.Login;
import sadvise.lab.PrivateSlurm;
import sadvise.lab.Result;
import sadvise.lab.Shell;
import sadvise.lab.Site;

/** Each fault is provoked for real. Faults of different parts share a run, as a run starts a JVM. */
class DoctorTest {
    private static final Path PLUGIN = PrivateSlurm.PROJECT.resolve("build/lib/sadvise.so");

    private final Login login = PrivateSlurm.shared().login();

    @AfterEach
    void logOut() {
        login.close();
    }

    /** A line for each check: grade, part, message and cure. */
    private static String examine(Login login) {
        return examine(login, "sadvise doctor --format json");
    }

    private static String examine(Login login, String command) {
        Result result = login.run(command);
        assertThat(result.err()).isEmpty();
        StringBuilder lines = new StringBuilder();
        boolean faulty = false;
        for (String line : result.out().lines().toList()) {
            JsonNode check = json(line);
            boolean fault = check.get("grade").asText().matches("warning|failure");
            assertThat(check.get("cure").isTextual())
                    .as("only a fault, and every fault, has a cure: %s", line)
                    .isEqualTo(fault);
            faulty |= fault;
            lines.append("%s %s: %s => %s\n"
                    .formatted(
                            check.get("grade").asText(),
                            check.get("part").asText(),
                            check.get("message").asText(),
                            check.get("cure").asText()));
        }
        assertThat(result.status()).isEqualTo(faulty ? 1 : 0);
        return lines.toString();
    }

    private static JsonNode json(String line) {
        try {
            return new ObjectMapper().readTree(line);
        } catch (IOException e) {
            throw new AssertionError(line, e);
        }
    }

    @Test
    void aSoundInstallNeedsNothingAndNoJobIsSubmitted() {
        try (Site site = new Site(PrivateSlurm.shared())) {
            site.start();
            Login user = site.login("games");
            login.run("rm " + site.directory() + "/lib/sadvise/sadvise.jsa").ok();
            // Root runs the build's command, which has its archive.
            String root = examine(login.withPlugin(site.directory(), site.config())
                    .set("PATH", PrivateSlurm.PROJECT + "/build/bin:" + System.getenv("PATH")));
            assertThat(root)
                    .contains(
                            "ok plugstack",
                            "ok plugin",
                            "ok java",
                            "ok socket",
                            "run by daemon",
                            "ok store",
                            "ok privacy",
                            "sampled every 1 s",
                            "leave out page cache")
                    .containsPattern("ok trial|warning trial: .*deadline")
                    .doesNotContain("failure", "warning java", "warning config");
            assertThat(user.run("sadvise doctor").out())
                    .containsPattern("(?m)^ok +socket +the service answers")
                    .containsPattern("(?m)^warn +java +the class-data archive");
            assertThat(login.run("squeue -h -t all -n sadvise-doctor").ok()).isEmpty();
        }
    }

    @Test
    void aMissingLineBrokenConfigsAndAnUnwritableStoreEachGetTheirCure() {
        login.set(
                "SADVISE_SITE_CONFIG",
                login.write("site.toml", "enrolment = \"opt-in\"\npersonal_host = false\njava_home = \"/nowhere\"\n"));
        login.write("config/sadvise/config.toml", "mode = \"loud\"\n");
        login.write("state/sadvise", "a file where the directory belongs");
        assertThat(examine(login))
                .contains(
                        "failure plugstack: no plugstack line",
                        "Add this line to " + login.home() + "/plugstack.conf: optional " + PLUGIN)
                .containsPattern("failure config: .*site.toml:1: .*enrolment")
                .containsPattern("warning config: .*config.toml:1: .*loud")
                .contains("failure java: java_home is /nowhere, which holds no Java")
                .containsPattern("failure socket: .*forbids personal hosts")
                .containsPattern("failure store: .* => Make .*/state/sadvise a directory");

        login.write("plugstack.conf.d/sadvise.conf", "optional " + PLUGIN + "\n");
        assertThat(examine(login)).contains("plugstack.conf: include " + login.home() + "/plugstack.conf.d/*.conf");
    }

    @Test
    void aPluginForAnotherSlurmIsNamedAsSlurmItselfRefusesIt() {
        login.write(
                "old.c",
                "const char plugin_name[] = \"sadvise\", plugin_type[] = \"spank\";\nconst unsigned plugin_version = 21 << 16 | 8 << 8;\n");
        login.run("cc -shared -fPIC -o sadvise.so old.c").ok();
        login.write(
                "plugstack.conf",
                "required " + login.home() + "/sadvise.so config=" + login.home()
                        + "/absent.toml extra_wait_ms=2s extra_wait=9\n");
        login.write("state/sadvise/store.db", "not a database, though long enough to be read as one\n".repeat(100));
        assertThat(login.run("sbatch --test-only --wrap true").err()).containsIgnoringCase("incompatible");
        assertThat(examine(login))
                .containsPattern(
                        "failure plugin: .* was built for Slurm 21.08, and this is Slurm \\d\\d.\\d\\d => Build it")
                .containsPattern("warning plugstack: .* => Change \"required\" to \"optional\"")
                .containsPattern("warning plugstack: .* extra_wait_ms=2s, which is ignored => .* 0 to 2000")
                .containsPattern("warning plugstack: .* \"extra_wait=9\", which is ignored")
                .containsPattern("warning config: .*absent.toml does not exist")
                .containsPattern("warning store: a corrupt store was set aside as .*store.db.corrupt-");
    }

    @Test
    void missingAndDamagedFilesAreNamed() {
        login.run("mkdir plugins && head -c 2000 " + PLUGIN
                        + " >plugins/sadvise.so && echo CliFilterPlugins=sadvise >>slurm.conf")
                .ok();
        login.write(
                "plugstack.conf",
                "optional " + login.home() + "/plugins/sadvise.so config=" + login.home() + "/site.toml\n");
        login.write(
                "site.toml",
                "cluster = \"/nowhere.toml\"\n[[limit]]\nname = \"small\"\nmax_cpus = 4\naction = \"refuse\"\n");
        assertThat(
                        examine(
                                login,
                                "mkdir -p state/sadvise && unshare -m sh -c 'mount -t tmpfs -o size=8m none state/sadvise && sadvise doctor --format json'"))
                .containsPattern("failure plugin: .*sadvise.so is not a Slurm plugin")
                .containsPattern("failure plugin: cannot read .*/cli_filter_sadvise.so: .* => No job can be submitted")
                .contains("has limits but no service_socket", "failure config: /nowhere.toml")
                .containsPattern("warning store: the disk of .* has \\d MiB free");
    }

    @Test
    void aCopiedFilterAndAPluginWithoutItsHostAreFound() {
        String slurmsOwn =
                login.run("scontrol show config | sed -n 's/^PluginDir *= //p'").ok();
        login.run("mkdir lib && cp " + PLUGIN + " lib/ && cp " + PLUGIN
                        + " lib/cli_filter_sadvise.so && touch site.toml && chmod 600 site.toml"
                        + " && printf 'CliFilterPlugins=sadvise\\nPluginDir=%s\\n' $PWD/lib:" + slurmsOwn
                        + " >>slurm.conf")
                .ok();
        login.write("plugstack.conf", "optional sadvise.so config=" + login.home() + "/site.toml\n");
        assertThat(examine(login))
                .containsPattern("warning plugin: .*advised twice => Run: ln -sf")
                .containsPattern("warning config: not everyone can read .* => Run: chmod a\\+r")
                .containsPattern("failure trial: .*cannot start .*/bin/sadvised.* => Install sadvise again");
    }

    @Test
    void aServiceThatIsDownUntrustedOrStoppedIsToldApart() {
        try (Site site = new Site(PrivateSlurm.shared())) {
            login.withPlugin(site.directory(), site.config());
            assertThat(examine(login)).containsPattern("failure socket: .* => Run \"systemctl start sadvise\"");
            site.start();
            String pid = login.run("pgrep -u daemon -f 'sadvised --service' | while read p; do [ /proc/$p/cwd -ef "
                            + site.directory() + " ] && echo $p; done; true")
                    .ok();
            String hung = examine(
                    login, "kill -STOP " + pid + "; trap 'kill -CONT " + pid + "' EXIT; sadvise doctor --format json");
            assertThat(hung).containsPattern("failure socket: .* => It is stopped or overloaded");
            login.run("sed -i 's/\"daemon\"/\"games\"/' " + site.config()).ok();
            assertThat(examine(login))
                    .containsPattern("failure socket: .* is run by daemon.* => .*service_account = \"daemon\"");
        }
    }

    @Test
    void aStoreFromANewerVersionIsNamedAndSoIsAnAbsentSlurm() throws SQLException {
        login.run("mkdir -p state/sadvise").ok();
        try (Connection store = DriverManager.getConnection("jdbc:sqlite:" + login.home() + "/state/sadvise/store.db");
                Statement statement = store.createStatement()) {
            statement.execute("PRAGMA user_version = 999");
        }
        assertThat(examine(login, "SLURM_CONF=$PWD/absent.conf sadvise doctor --format json"))
                .containsPattern("failure store: .*newer sadvise.* => Install that newer")
                .containsPattern("failure slurm: .*not configured.* => .*SLURM_CONF");
    }

    @Test
    void hiddenJobsUnmeasuredJobsAndDaemonsThatAreDownAreFound() {
        try (PrivateSlurm slurm = PrivateSlurm.start("");
                Login admin = slurm.login()) {
            admin.set("LAB", slurm.directory())
                    .withPlugin()
                    .write("site.toml", "service_socket = \"" + admin.home() + "/socket\"\nservice_account = \"1\"\n");
            String job = admin.run("sbatch --parsable -o /dev/null --wrap true").ok();
            admin.awaitEnd(job);
            // In 26.05, sacctmgr shows the PrivateData of the caller's slurm.conf as that of slurmdbd.
            admin.run("echo PrivateData=jobs | tee -a $SLURM_CONF >>$LAB/slurmdbd.conf && sacctmgr -i reconfigure")
                    .ok();
            String seenByService =
                    "SLURM_CONF=$LAB/slurm.conf setpriv --reuid=daemon --regid=daemon --init-groups sacct -a -n -X -o JobID";
            assertThat(admin.run(seenByService).ok()).isEmpty();

            Matcher cure = Pattern.compile(
                            "failure privacy: PrivateData hides other users' jobs from daemon.* => Run: (.*)")
                    .matcher(examine(admin));
            assertThat(cure.find()).isTrue();
            admin.run(cure.group(1).replace("sacctmgr", "sacctmgr -i")).ok();
            assertThat(admin.run(seenByService).ok()).isEqualTo(job);
            admin.run("sed -i '/^JobAcctGather/d' $LAB/slurm.conf").ok();
            restartController(admin);
            assertThat(examine(admin))
                    .contains("ok privacy: jobs are private, and daemon may see them all")
                    .containsPattern("failure accounting: Slurm does not measure .* => Set JobAcctGatherType");

            end(admin, "slurmdbd");
            assertThat(examine(admin)).containsPattern("failure accounting: sacct .* => See that slurmdbd");
            admin.run("sed -i '/^AccountingStorage/d' $LAB/slurm.conf").ok();
            restartController(admin);
            assertThat(examine(admin)).contains("failure accounting: Slurm keeps no job database");
            end(admin, "slurmctld");
            admin.run("rm -f $LAB/slurmctld.pid").ok();
            assertThat(examine(admin)).containsPattern("failure slurm: .* => See that slurmctld");
        }
    }

    private static void restartController(Login admin) {
        end(admin, "slurmctld");
        // It was killed before it had saved all of its state, which 26.05 will not start without.
        admin.run("SLURM_CONF=$LAB/slurm.conf PATH=$PATH:/usr/sbin slurmctld -i")
                .ok();
        Shell.await(
                "the controller answers",
                () -> admin.run("scontrol show config").status() == 0);
    }

    private static void end(Login admin, String daemon) {
        ProcessHandle process = ProcessHandle.of(
                        Long.parseLong(admin.run("cat $LAB/" + daemon + ".pid").ok()))
                .orElseThrow();
        process.destroyForcibly();
        Shell.await(daemon + " has ended", () -> !process.isAlive());
    }
}
