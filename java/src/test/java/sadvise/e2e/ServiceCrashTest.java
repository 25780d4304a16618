package sadvise.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import sadvise.lab.Login;
import sadvise.lab.PrivateSlurm;
import sadvise.lab.Shell;
import sadvise.lab.Site;

/** The site's service stopped, starved and killed in the middle of its work, with real submissions. */
class ServiceCrashTest {
    private static final int LOOPS = 4;
    private static final int SUBMISSIONS = 1_000;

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
    void stoppedKilledAndStarvedItLosesNoJobAndLetsNonePassALimitUnseen() {
        site.configure(Site.JUSTIFY + "[[limit]]\nname = \"huge\"\nmax_mem = \"1G\"\naction = \"refuse\"\n");
        site.start();
        Login user = site.login("games").withDefaultDeadline();
        user.submitUntil("sbatch --test-only -c 2 --mem=77M --wrap=true", "not submitted");
        long limitsFrom = Instant.now().getEpochSecond();
        Shell.await(
                "a second has begun since the limits did", () -> Instant.now().getEpochSecond() > limitsFrom);

        // Names of letters alone, so that each job is of its own kind and needs its own override.
        user.run("""
            export SADVISE_OUTPUT=always
            kinds=(fits reason bare huge)
            submit() {
                for ((i = $1; i < $2; i++)); do
                    name=${kinds[i %% 4]}${names[i]}
                    case $name in
                    fits*) sbatch --hold -J $name --mem=77M --wrap=true ;;
                    reason*) SADVISE_REASON="for $name" sbatch --hold -J $name -c 2 --mem=77M --wrap=true ;;
                    bare*) sbatch --hold -J $name -c 2 --mem=77M --wrap=true ;;
                    huge*) sbatch --hold -J $name --mem=2G --wrap=true ;;
                    esac
                    echo "$name $?" >>exits
                done
            }
            names=({g..p}{g..p}{g..p}) each=%d
            touch exits
            for loop in $(seq 0 %d); do submit $((loop * each)) $((loop * each + each)) >/dev/null 2>>said </dev/null & done
            """.formatted(SUBMISSIONS / LOOPS, LOOPS - 1)).ok();
        awaitSubmissions(user, 150);
        site.asService("kill -STOP " + site.pid()).ok();
        awaitSubmissions(user, 250);
        site.asService("kill -CONT " + site.pid()).ok();
        awaitSubmissions(user, 400);
        // It gets the CPU for a twentieth of the time.
        slurm.shell(
                        "until (($(wc -l <%s/exits) >= 550)); do kill -STOP %2$d; sleep 0.38; kill -CONT %2$d; sleep 0.02; done"
                                .formatted(user.home(), site.pid()))
                .ok();
        for (int done : List.of(700, 800, 830, 900)) {
            awaitSubmissions(user, done);
            site.kill();
            awaitSubmissions(user, done + 20);
            site.launch("", "");
        }
        awaitSubmissions(user, SUBMISSIONS);

        Map<String, String> queued = new HashMap<>();
        user.run("squeue -h -u games -o '%j %i' | grep -E '^(fits|reason|bare|huge)'")
                .ok()
                .lines()
                .forEach(line -> queued.put(line.split(" ", -1)[0], line.split(" ", -1)[1]));
        assertThat(user.run("squeue -h -u games -o '%j %C %m' | grep -c '^fits.* 1 77M$'")
                        .ok())
                .as("jobs within the limits, unchanged")
                .isEqualTo(Integer.toString(SUBMISSIONS / 4));
        String said = user.run("cat said").ok();
        List<String> refused =
                user.run("grep -v ' 0$' exits | cut -d' ' -f1").ok().lines().toList();
        assertThat(refused)
                .isNotEmpty()
                .allMatch(name -> name.matches("(bare|huge).*"))
                .doesNotContainAnyElementsOf(queued.keySet());
        assertThat(queued).hasSize(SUBMISSIONS - refused.size());

        List<String> overLimits = queued.keySet().stream()
                .filter(name -> !name.startsWith("fits"))
                .map(name -> name + "," + queued.get(name))
                .toList();
        // Only the detail holds a comma.
        String listAccepted =
                "sadvise audit --check --format csv | awk -F, '$3 ~ /overridden|unenforced/ { print $3 \",\" $5 \",\" $(NF - 2) }'";
        Shell.await(
                "every job has been checked",
                () -> site.asService(listAccepted)
                                .out()
                                .lines()
                                .filter(line -> !line.endsWith(","))
                                .count()
                        >= overLimits.size());
        List<String> entries = site.asService(listAccepted).ok().lines().toList();
        assertThat(entries.stream().map(entry -> entry.replaceFirst("\\w+,", "")))
                .containsExactlyInAnyOrderElementsOf(overLimits);
        List<String> acknowledged = Pattern.compile(
                        "sadvise: (reason[g-p]+) may exceed [^;]*; your reason is on record")
                .matcher(said)
                .results()
                .map(match -> "overridden," + match.group(1) + "," + queued.get(match.group(1)))
                .toList();
        assertThat(acknowledged).isNotEmpty();
        assertThat(entries).containsAll(acknowledged).anyMatch(entry -> entry.startsWith("unenforced,huge"));
        assertThat(site.log()).doesNotContain("corrupt");
        user.run("scancel -u games").ok();
    }

    private static void awaitSubmissions(Login user, int count) {
        Shell.await(
                count + " submissions have ended",
                () -> Integer.parseInt(user.run("wc -l <exits").ok()) >= count);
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
