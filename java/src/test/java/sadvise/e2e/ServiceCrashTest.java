package sadvise.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import sadvise.lab.Login;
import sadvise.lab.PrivateSlurm;
import sadvise.lab.Shell;
import sadvise.lab.Site;

/** The site's service killed in the middle of its work, with real submissions. */
class ServiceCrashTest {
    private static final int LOOPS = 4;
    private static final int SUBMISSIONS = 2_000;

    private static PrivateSlurm slurm;

    private final Site site = new Site(slurm);

    @BeforeAll
    static void startSlurm() {
        slurm = PrivateSlurm.start("");
    }

    @AfterEach
    void closeSite() {
        site.close();
    }

    @AfterAll
    static void stopSlurm() {
        slurm.close();
    }

    @Test
    void atRandomDuringManySubmissionsItLosesNoJobAndNoAcknowledgedOverride() {
        site.configure(Site.JUSTIFY);
        Login user = site.login("games");
        // The service is first killed while it starts, and later after recording a random number of reasons.
        site.asService("touch said && chmod 666 said").ok();
        site.asService("""
            goes_on() { [ -e site.toml ] && [ ! -e stop ]; }
            (
              RANDOM=7
              for delay in 0.{1..9} $(seq 999); do
                goes_on || break
                sadvised --service --config site.toml &
                if [[ $delay == 0.* ]]; then
                  sleep $delay
                else
                  until=$(($(grep -c 'is on record' said) + 1 + RANDOM % 400))
                  while goes_on && (($(grep -c 'is on record' said) < until)); do sleep 0.1; done
                fi
                kill -KILL $!
                wait $!
                [ $? = 137 ] || echo "the service exited by itself"
              done
              touch stopped
            ) &>>service.log </dev/null &""").ok();
        // Names of letters alone, so that each job is of its own kind and needs its own override.
        user.run("""
            export SADVISE_OUTPUT=always
            submit() {
              for name in "$@"; do
                SADVISE_REASON="reason $name" sbatch --hold -c 2 --mem=77M -J "j$name" --wrap=true
                for mark in run/sadvise/*.slow; do [ ! -e "$mark" ] || rm -f "$mark"; done
              done
            }
            names=({g..z}{g..p}{g..p}) each=%d
            for loop in $(seq 0 %d); do submit "${names[@]:loop*each:each}" >/dev/null 2>>%s/said & done
            wait""".formatted(SUBMISSIONS / LOOPS, LOOPS - 1, site.directory()))
                .ok();
        site.asService("touch stop; until [ -e stopped ]; do sleep 0.1; done").ok();
        assertThat(user.run("squeue -h -u games -o '%C %m' | grep -c '^2 77M$'; scancel -u games")
                        .ok())
                .isEqualTo(Integer.toString(SUBMISSIONS));

        site.start();
        List<String> acknowledged = Pattern.compile("sadvise: (j[g-z]+) may exceed [^;]*; your reason is on record")
                .matcher(site.asService("cat said").ok())
                .results()
                .map(match -> match.group(1))
                .toList();
        assertThat(acknowledged).as(site::log).hasSizeGreaterThan(SUBMISSIONS / 4);
        Shell.await(
                "the spool is replayed", () -> site.asService("ls store/spool*").status() != 0);
        assertThat(site.asService("sadvise audit --format csv | cut -d, -f5")
                        .ok()
                        .lines())
                .containsAll(acknowledged);
        assertThat(site.log()).doesNotContain("corrupt", "exited by itself");
    }

    @Test
    void duringASyncTheNextOneReadsWhatItMissed() {
        Login user = site.login("man");
        user.writeHog("needy.sh", "--mem=2G", 400, 3);
        user.awaitEnd(user.run("sbatch --parsable needy.sh").ok());
        site.configure("[[limit]]\nname = \"tight\"\nmax_mem = \"300M\"\naction = \"cap\"\n");
        site.intercept(
                "sacct",
                "$real \"$@\" | tee reply | head -c 150\n"
                        + "if grep -q needy reply; then touch reading; while kill -0 $PPID; do sleep 0.1; done; fi");
        site.start();
        Shell.await(
                "a reply is half read",
                () -> site.directory().resolve("reading").toFile().exists());
        site.kill();
        user.run("sbatch --hold needy.sh").ok();

        site.intercept("sacct", "exec $real \"$@\"");
        site.start();
        assertThat(user.submitUntil("sbatch --test-only needy.sh", "not lowered"))
                .contains("similar runs needed 4");
    }

    @Test
    void duringAMigrationTheNextStartCarriesItOnAndKeepsTheRecords() {
        String url = slurm.newDatabase();
        String use = "use " + url.substring(url.lastIndexOf('/') + 1) + "; ";
        site.configureShared(url, Site.JUSTIFY);
        site.start();
        Login user = site.login("games");
        Shell.awaitText(
                "from-before",
                () -> user.run("sbatch --hold --mem=128G -J from-before --wrap=true; sadvise inbox --all")
                        .out());
        site.kill();
        slurm.shell(slurm.mariadb(use + "drop table audit, waivers; delete from versions where version > 1"))
                .ok();

        // The migration makes its tables, and then waits behind this transaction to note its version.
        String holder = slurm.shell(slurm.mariadb(use + "begin; insert into versions values (2); select sleep(100)")
                        + " &>/dev/null & echo $!")
                .ok();
        awaitStatement("select sleep");
        site.launch("", "");
        awaitStatement("INSERT INTO versions");
        user.run("sbatch --hold -c 2 --wrap=true").ok();
        site.kill();
        slurm.shell("kill " + holder + "; " + slurm.mariadb("kill " + awaitStatement("select sleep")));

        site.start();
        Shell.awaitText(
                "after the migration",
                () -> user.run("SADVISE_REASON='after the migration' sbatch --hold -c 2 --wrap=true; sadvise override")
                        .out());
        assertThat(user.run("sadvise inbox --all").ok()).contains("from-before");
    }

    /** Gives the connection that is running a statement which starts so. */
    private static String awaitStatement(String start) {
        String query = slurm.mariadb(
                "select id, 'found' from information_schema.processlist where info like '" + start + "%'");
        return Shell.awaitText("found", () -> slurm.shell(query).ok()).split("\t", -1)[0];
    }
}
