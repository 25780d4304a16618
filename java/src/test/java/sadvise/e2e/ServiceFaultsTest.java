package sadvise.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import sadvise.lab.Login;
import sadvise.lab.PrivateSlurm;
import sadvise.lab.Result;
import sadvise.lab.Shell;
import sadvise.lab.Site;

/** The site's service under faults of its own, of Slurm's accounting and of its database, with real submissions. */
class ServiceFaultsTest {
    private static final String JUSTIFY = "[[limit]]\nname = \"why\"\nmax_cpus = 1\naction = \"justify\"\n";

    /** {@code -Dsubmissions=2000}, the most, takes two minutes. */
    private static final int SUBMISSIONS = Integer.getInteger("submissions", 700);

    private static PrivateSlurm slurm;

    @BeforeAll
    static void startSlurm() {
        slurm = PrivateSlurm.start("");
    }

    @AfterAll
    static void stopSlurm() {
        slurm.close();
    }

    /** Submits until the service gives its full answer, which it does once the user's history is loaded. */
    private static String submitUntil(Login user, String command, String expected) {
        AtomicReference<String> said = new AtomicReference<>("");
        Shell.await(
                "sbatch says " + expected,
                () -> said.updateAndGet(
                                old -> user.runOnTerminal("rm -f run/sadvise/*.slow; SADVISE_REPEAT=always " + command)
                                        .out())
                        .contains(expected));
        return said.get();
    }

    private static String sharing(String url) {
        return "store.url = \"" + url + "\"\nstore.user = \"root\"\n";
    }

    @Test
    void killedAtRandomDuringManySubmissionsItLosesNoJobAndNoAcknowledgedOverride() {
        try (Site site = new Site(slurm)) {
            site.configure(JUSTIFY);
            Login user = site.login("games");
            // The first lives are short, to end in the first migration and the first sync.
            site.asService(
                            "(RANDOM=7; for life in 0.{1..9} $(seq 999); do [ -e stop -o ! -e site.toml ] && break; sadvised --service --config site.toml & "
                                    + "case $life in 0.*) sleep $life ;; *) sleep $((3 + RANDOM % 2)).$RANDOM ;; esac; kill -KILL $!; wait $!; done; touch stopped) &>>service.log </dev/null &")
                    .ok();
            String said = user.run(
                            "export SADVISE_OUTPUT=always; for i in $(printf '%s\\n' {g..z}{g..p}{g..p} | head -"
                                    + SUBMISSIONS
                                    + "); do SADVISE_REASON=\"reason $i\" sbatch --hold -c 2 --mem=77M -J j$i --wrap=true 2>&1; [ -e run/sadvise/*.slow ] && rm run/sadvise/*.slow; done; true")
                    .ok();
            site.asService("touch stop; until [ -e stopped ]; do sleep 0.1; done")
                    .ok();
            assertThat(user.run("squeue -h -u games -o '%C %m' | grep -c '^2 77M$'; scancel -u games")
                            .ok())
                    .isEqualTo(Integer.toString(SUBMISSIONS));

            site.start();
            List<String> acknowledged = Pattern.compile("sadvise: (j[g-z]+) may pass [^;]*; your reason is on record")
                    .matcher(said)
                    .results()
                    .map(match -> match.group(1))
                    .toList();
            assertThat(acknowledged).isNotEmpty();
            Shell.await(
                    "the spool is played",
                    () -> site.asService("ls store/spool*").status() != 0);
            assertThat(site.asService("sadvise audit --format csv | cut -d, -f5")
                            .ok()
                            .lines())
                    .containsAll(acknowledged);
            assertThat(site.log()).doesNotContain("corrupt");
        }
    }

    @Test
    void twoLoginNodesShareWarningsOverridesTheInboxAndOneSync() {
        String config = sharing(slurm.newDatabase()) + JUSTIFY
                + "[[limit]]\nname = \"nudge\"\nmax_time = \"2h\"\nescalate = { after = 9, to = \"refuse\" }\n";
        try (Site one = new Site(slurm);
                Site other = new Site(slurm)) {
            for (Site site : List.of(one, other)) {
                site.configure(config);
                site.start();
            }
            assertThat(Stream.of(one, other)
                            .map(site -> site.asService(
                                            "sadvise status --format prometheus | grep ^sadvise_sacct_calls_total")
                                    .ok()))
                    .filteredOn(line -> line.endsWith(" 0"))
                    .hasSize(1);
            Login here = one.login("games");
            Login there = other.login("games");
            submitUntil(here, "SADVISE_REASON='on both' sbatch --hold -c 2 -J shared --wrap=true", "on record");
            submitUntil(there, "sbatch --test-only -c 2 -J another --wrap=true", "not submitted");
            there.runOnTerminal("sbatch --hold -c 2 -J shared --wrap=true").ok();

            assertThat(here.runOnTerminal("sbatch --hold -t 3:00:00 --wrap=true")
                            .ok())
                    .contains("warning 1 of 9");
            assertThat(there.runOnTerminal("sbatch --hold -t 3:00:00 --wrap=true")
                            .ok())
                    .contains("warning 2 of 9");
            here.run("sbatch --hold --mem=128G -J piped --wrap=true; sadvise status")
                    .ok();
            assertThat(there.run("sadvise inbox").ok()).contains("piped");

            assertThat(there.run("sadvise store forget games").err()).contains("only the site's admins");
            other.asService("sadvise store forget games").ok();
            assertThat(here.run("sadvise inbox --all").ok()).isEqualTo("The inbox is empty.");
        }
    }

    @Test
    void aStoreIsMovedToMariaDbWithItsOverrides() {
        try (Site site = new Site(slurm)) {
            site.configure(JUSTIFY);
            site.start();
            site.asService("sadvise override grant games why --reason 'before the move'")
                    .ok();
            site.kill();
            site.configure(sharing(slurm.newDatabase()) + JUSTIFY);
            assertThat(site.asService("sadvise store move").ok()).startsWith("Copied");
            site.start();
            assertThat(site.asService("sadvise status; sadvise override").ok())
                    .contains("jdbc:mariadb:", "before the move");
        }
    }

    @Test
    void withSlurmdbdAndMariaDbHungAdviceGoesOnAndAnOverrideOutlivesACrash() {
        try (Site site = new Site(slurm)) {
            site.configure(sharing(slurm.newDatabase()) + JUSTIFY);
            site.start();
            Login user = site.login("games");
            submitUntil(user, "sbatch --test-only -c 2 --wrap=true", "not submitted");
            String tier = "SADVISE_REPEAT=always sbatch --hold --mem=128G --wrap=true";
            try {
                signal("STOP", "slurmdbd");
                assertThat(user.runOnTerminal(tier).ok()).contains("--mem=123G");
                signal("CONT", "slurmdbd");
                signal("STOP", "mariadb");
                assertThat(user.runOnTerminal(tier).ok()).contains("--mem=123G");
                submitUntil(
                        user,
                        "SADVISE_REASON='during the outage' sbatch --hold -c 2 --wrap=true",
                        "your reason is on record");
                assertThat(user.runOnTerminal("sbatch --hold -c 2 -J unexcused --wrap=true")
                                .ok())
                        .as("overrides cannot be read")
                        .contains("Submitted batch job");
                site.kill();
            } finally {
                signal("CONT", "slurmdbd");
                signal("CONT", "mariadb");
            }
            site.start();
            Shell.await(
                    "the override is written",
                    () -> site.asService("sadvise override").out().contains("during the outage"));
        }
    }

    @Test
    void withItsDatabaseDownFromTheStartItAdvisesAndStatusSaysSo() {
        try (Site site = new Site(slurm)) {
            site.configure(sharing(slurm.newDatabase() + "_absent"));
            site.start();
            submitUntil(site.login("games"), "sbatch --hold --mem=128G --wrap=true", "--mem=123G");
            Result status = site.asService("sadvise status");
            assertThat(status.status()).isEqualTo(1);
            assertThat(status.out()).contains("FAILING", "Unknown database");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"corrupt", "newer"})
    void aPersonalHostAdvisesBesideAStoreThatItCannotUseAndDeletesNothing(String fault)
            throws IOException, SQLException {
        try (Login user = slurm.login().withPlugin()) {
            Path store = user.write("state/sadvise/store.db", fault.equals("corrupt") ? "damaged ".repeat(999) : "");
            if (fault.equals("newer")) {
                try (Connection connection = DriverManager.getConnection("jdbc:sqlite:" + store);
                        Statement statement = connection.createStatement()) {
                    statement.execute("PRAGMA user_version = 999");
                }
            }
            String before = user.run("cksum <state/sadvise/store.db").ok();
            assertThat(user.showJob(
                            Login.jobId(submitUntil(user, "sbatch --hold --mem=128G --wrap=true", "--mem=123G"))))
                    .containsEntry("MinMemoryNode", "128G");
            assertThat(user.run("cksum state/sadvise/store.db*").ok()).contains(before);
        }
    }

    private static void signal(String signal, String daemon) {
        Shell.run(slurm.directory(), Map.of(), "kill -" + signal + " " + slurm.pidOf(daemon))
                .ok();
    }
}
