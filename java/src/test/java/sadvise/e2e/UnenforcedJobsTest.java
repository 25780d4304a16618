package sadvise.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import sadvise.lab.Alone;
import sadvise.lab.Login;
import sadvise.lab.PrivateSlurm;
import sadvise.lab.Shell;
import sadvise.lab.Site;

/** Jobs that reach a real Slurm around the site's limits, and those that must not be taken for such. */
@Alone
class UnenforcedJobsTest {
    private static final String BOUNDS = """
        [[limit]]
        name = "big"
        max_mem = "8G"
        max_cpus = 8
        max_time = "2h"
        max_array_width = 10
        action = "justify"
        """;
    private static PrivateSlurm slurm;
    private final Site site = new Site(slurm);
    private final Login user = site.login("games");
    /** The same user with a slurm.conf of their own, which loads no plugin. */
    private final Login unhooked = slurm.login().as("games");

    @BeforeAll
    static void startSlurm() {
        slurm = PrivateSlurm.start("");
    }

    @AfterEach
    void closeSite() {
        slurm.shell("scancel -u games; scancel -u man");
        unhooked.close();
        site.close();
    }

    @AfterAll
    static void stopSlurm() {
        slurm.close();
    }

    private void start(String limits) {
        site.configure(limits);
        site.start();
        awaitNextSecond();
    }

    /** Slurm's times are whole seconds, so a job from the second in which a limit changed counts as before it. */
    private static void awaitNextSecond() {
        long second = Instant.now().getEpochSecond();
        Shell.await("the next second", () -> Instant.now().getEpochSecond() > second);
    }

    private static String submit(Login login, String name, String options) {
        return login.run("sbatch --parsable -o /dev/null -J " + name + " " + options
                        + (options.contains("--wrap") ? "" : " --wrap=true"))
                .ok();
    }

    /** The event, job name and job id of each entry, once every job submitted so far has been checked. */
    private List<String> audit(Site node) {
        try (Login other = slurm.login().as("man")) {
            String last = submit(other, "last", "--hold --mem=100G");
            return Shell.awaitText(
                            ",last," + last + "\n",
                            () -> node.asService("sadvise audit --check --format json")
                                    .ok()
                                    .lines()
                                    .map(line -> line.replaceFirst(
                                            ".*\"event\":\"(\\w+)\".*\"job\":\"(.*?)\".*\"job_id\":\"(.*?)\".*",
                                            "$1,$2,$3\n"))
                                    .collect(Collectors.joining()))
                    .lines()
                    .filter(line -> !line.contains(",last,"))
                    .toList();
        }
    }

    @Test
    void eachJobThatWentAroundALimitIsAuditedOnceWhateverItsStateAndTheNumberOfLoginNodes() {
        String url = slurm.newDatabase();
        try (Site other = new Site(slurm)) {
            for (Site node : List.of(site, other)) {
                node.configureShared(url, BOUNDS);
                node.start();
            }
            awaitNextSecond();
            String ran = submit(unhooked, "ran", "--mem=9G");
            String held = submit(unhooked, "held", "--hold -t 3:00:00");
            String waiting = submit(unhooked, "waiting", "-d afterok:" + held + " -c 9 --mem=1G");
            String array = submit(unhooked, "array", "--hold --array=1-500:2");
            String whole = submit(unhooked, "whole", "--hold --mem=0");
            String exclusive = submit(unhooked, "exclusive", "--exclusive --mem=1G");
            String parts = submit(unhooked, "parts", "--hold --mem=1G : -J second --mem=20G");
            submit(unhooked, "fits", "--mem=8G -c 8 -t 2:00:00");
            submit(unhooked, "throttled", "--hold --array=1-500%10");
            submit(unhooked, "spread", "--hold -N 2 -n 8 --mem-per-cpu=2G");
            unhooked.awaitEnd(ran);
            unhooked.awaitEnd(exclusive);

            List<String> expected = List.of(
                    "unenforced,ran," + ran,
                    "unenforced,held," + held,
                    "unenforced,waiting," + waiting,
                    "unenforced,array," + array,
                    "unenforced,whole," + whole,
                    "unenforced,exclusive," + exclusive,
                    "unenforced,second," + parts + "+1");
            assertThat(audit(site)).containsExactlyInAnyOrderElementsOf(expected);
            unhooked.run("scontrol requeue " + ran + " && scontrol release " + held)
                    .ok();
            assertThat(audit(other)).containsExactlyInAnyOrderElementsOf(expected);
            assertThat(Stream.of(site, other)
                            .map(node -> node.asService(
                                    "sadvise status --format prometheus | grep ^sadvise_unenforced_total"))
                            .mapToInt(line -> Integer.parseInt(line.ok().replaceFirst(".* ", "")))
                            .sum())
                    .as("with the two jobs that the test waited for")
                    .isEqualTo(expected.size() + 2);
            assertThat(user.run("sadvise inbox").ok()).contains("exceeds the site's limit \"big\"");
        }
    }

    @Test
    void noJobIsAccusedThatWasRuledOnOrExemptOrOlderThanItsLimit() {
        start("");
        String old = submit(unhooked, "old", "--hold --exclusive --mem-per-cpu=500M");
        site.configure(BOUNDS + """
            exempt.groups = ["news"]
            [[limit]]
            name = "gentle"
            max_nodes = 1
            [[limit]]
            name = "lowered"
            max_time = "90m"
            action = "cap"
            """);
        awaitNextSecond();
        site.asService("sadvise override grant mail big --reason 'a thesis'").ok();
        user.submitUntil("sbatch --test-only -t 100 --wrap=true", "was lowered");
        String reasoned = user.run(
                        "SADVISE_REASON='it needs it' sbatch --parsable --hold -o /dev/null -J reasoned --mem=9G --wrap=true")
                .ok();
        submit(user, "piped", "--hold -N 2");
        String capped = submit(user, "capped", "-t 100");
        String granted;
        try (Login exempt = slurm.login().as("news");
                Login holder = slurm.login().as("mail")) {
            submit(exempt, "exempt", "--hold --mem=50G");
            granted = submit(holder, "granted", "--hold --mem=50G");
        }
        List<String> expected = List.of(
                "granted,,",
                "overridden,reasoned," + reasoned,
                "capped,capped," + capped,
                "overridden,granted," + granted);
        user.awaitEnd(capped);
        assertThat(audit(site)).containsExactlyInAnyOrderElementsOf(expected);
        assertThat(user.run("sadvise job " + capped).ok().replaceAll("\\s+", " "))
                .contains("limit \"lowered\" capped it", "--time=1:30:00");
        assertThat(site.asService("sadvise audit --user games").ok())
                .contains("job capped (" + capped + "), partition compute");

        // None of them grows by starting, by being requeued, or by the end of its grant.
        site.asService("sadvise override revoke mail big").ok();
        slurm.shell("scontrol release " + old + "," + reasoned).ok();
        user.awaitEnd(old);
        user.awaitEnd(reasoned);
        audit(site);
        slurm.shell("scontrol requeuehold " + old + "," + reasoned).ok();
        assertThat(audit(site))
                .filteredOn(line -> !line.equals("revoked,,"))
                .containsExactlyInAnyOrderElementsOf(expected);
    }

    @Test
    void aWaitingJobThatIsChangedPastALimitIsAuditedButNotARunningOneThatAnAdminExtends() {
        start(BOUNDS);
        user.submitUntil("sbatch --test-only --mem=9G --wrap=true", "not submitted");
        String memory = submit(user, "memory", "--hold --mem=1G");
        String array = submit(user, "array", "--hold --array=1-100%5");
        String running = submit(user, "running", "--wrap='sleep 600'");
        String atOnce = submit(user, "at-once", "--hold --mem=1G");
        user.run("scontrol update job=" + atOnce + " MinMemoryNode=20000").ok();
        Shell.awaitText(
                "RUNNING", () -> user.run("sacct -nX -o State -j " + running).ok());
        assertThat(audit(site)).containsExactly("unenforced,at-once," + atOnce);

        user.run("scontrol update job=" + memory + " MinMemoryNode=20000 && scontrol update job=" + array
                        + " ArrayTaskThrottle=50 && scontrol update job=" + atOnce + " MinMemoryNode=15000")
                .ok();
        slurm.shell("scontrol update job=" + running + " TimeLimit=10:00:00").ok();
        Shell.awaitText(
                "600", () -> user.run("sacct -nX -o TimelimitRaw -j " + running).ok());
        assertThat(audit(site))
                .containsExactlyInAnyOrder(
                        "unenforced,at-once," + atOnce, "unenforced,memory," + memory, "unenforced,array," + array);
    }

    @Test
    void jobsFromAnOutageCountTowardEscalate() {
        start("[[limit]]\nname = \"nudge\"\nmax_mem = \"8G\"\nescalate = { after = 2, to = \"refuse\" }\n");
        site.asService("sadvise audit --check").ok();
        site.kill();
        String first = submit(user, "first", "--hold --mem=9G");
        String second = submit(user, "second", "--hold --mem=9G");
        site.start();
        assertThat(audit(site)).containsExactlyInAnyOrder("unenforced,first," + first, "unenforced,second," + second);
        assertThat(user.submitUntil("sbatch --test-only --mem=9G --wrap=true", "not submitted"))
                .contains("You have had 2 warnings");
    }
}
