package sadvise.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import sadvise.lab.Alone;
import sadvise.lab.Login;
import sadvise.lab.PrivateSlurm;
import sadvise.lab.Result;
import sadvise.lab.Shell;
import sadvise.lab.Site;

/** The site's service and its soft limits, on a real Slurm, with two ordinary users. */
@Alone
class SiteLimitsTest {
    private static final String ADA = "games";
    private static final String BOB = "man";
    private static PrivateSlurm slurm;
    private static Site site;
    private static Login ada;
    private static Login bob;
    private static Login admin;

    @BeforeAll
    static void startTheService() {
        slurm = PrivateSlurm.start("");
        site = new Site(slurm);
        ada = site.login(ADA);
        bob = site.login(BOB);
        admin = site.login("root");
        admin.run("sacctmgr -i add account course,physics && sacctmgr -i add user " + ADA
                        + " account=course && sacctmgr -i add user " + BOB + " account=physics")
                .ok();
        site.start();
    }

    @BeforeEach
    void loadBothUsers() {
        site.configure("");
        // Until a user's history has been read, limits that depend on it only warn, and no job is called a first run.
        for (Login user : List.of(ada, bob)) {
            user.submitUntil("sbatch --test-only -n 64 --mem=60G -t 4-0 -J probe --wrap=probe", "first-run-large");
        }
    }

    @AfterAll
    static void stop() {
        site.close();
        slurm.close();
    }

    private static void limit(String name, String keys) {
        site.configure("[[limit]]\nname = \"" + name + "\"\n" + keys.replace("; ", "\n") + "\n");
    }

    private static Result submit(Login user, String options) {
        return user.runOnTerminal("sbatch --hold " + options + " --wrap=true");
    }

    @Test
    void refuseNamesTheLimitAndAValueThatPassesAndOnlyAnAdminLiftsIt() {
        limit(
                "hard",
                "max_mem = \"8G\"; action = \"refuse\"; message = \"Ask\\u001b[2J us.\"; link = \"https://example.org/mem\"; exempt.groups = [\""
                        + BOB + "\"]");
        Result refused = ada.run(
                "SADVISE_REASON='I want to' SADVISE_MODE=off SADVISE_ADVISED=1 SADVISE_SITE_CONFIG=/dev/null sbatch --parsable --hold --mem=9G --wrap=true");
        assertThat(refused.status()).isEqualTo(1);
        assertThat(refused.out()).isEmpty();
        assertThat(refused.err())
                .contains("\"hard\"", "--mem=8G", "Ask\\x1b[2J us.", "https://example.org/mem", "Only an admin");
        assertThat(ada.run("sadvise submit --hold --mem=9G --wrap=true").status())
                .isEqualTo(1);
        assertThat(submit(ada, "-c 8").out()).contains("the default of 15.6G a node is over");
        ada.write("large.sh", "#!/bin/sh\n#SBATCH --mem=9G\ntrue\n");
        assertThat(ada.run("sadvise check large.sh").out().replaceAll("\\s+", " "))
                .contains("\"hard\" would refuse it, and --mem=8G would satisfy it");
        submit(ada, "--mem=8G").ok();
        submit(bob, "--mem=9G").ok();

        assertThat(ada.run("sadvise override grant " + ADA + " hard --reason 'my own leave'")
                        .err())
                .contains("only the site's admins");
        assertThat(admin.run("sadvise override grant " + ADA + " hard --for 14 --reason 'thesis runs'")
                        .err())
                .contains("--for needs a length with a unit");
        admin.run("sadvise override grant " + ADA + " hard --reason 'thesis runs'")
                .ok();
        submit(ada, "--mem=9G").ok();
        assertThat(bob.run("sadvise override").ok()).doesNotContain("thesis");
        admin.run("sadvise override revoke " + ADA + " hard").ok();
        assertThat(submit(ada, "--mem=9G").status()).isEqualTo(1);
        assertThat(ada.hosts()).isEmpty();
    }

    @Test
    void capLowersTheJobOfTheAccountThatItNames() {
        limit(
                "course",
                "accounts = [\"course\"]; max_mem = \"8G\"; max_time = \"2h\"; max_cpus = 2; max_array_width = 5; action = \"cap\"");
        String options = "--mem=20G --time=1-0 --time-min=5:00:00 -c 4 --array=1-20";
        String said = submit(ada, options).ok();
        assertThat(said).contains("was lowered to the site's limit \"course\"");
        assertThat(ada.showJob(Login.jobId(said)))
                .containsEntry("MinMemoryNode", "8G")
                .containsEntry("TimeLimit", "02:00:00")
                .containsEntry("NumCPUs", "2")
                .containsEntry("ArrayTaskThrottle", "5");
        assertThat(bob.showJob(Login.jobId(submit(bob, options).ok()))).containsEntry("MinMemoryNode", "20G");
        assertThat(admin.run("sadvise audit --format json --user " + ADA).ok())
                .contains("\"event\":\"capped\",\"limit\":\"course\"");
    }

    @Test
    void capAsksForAReasonRatherThanGoBelowWhatTheJobHasNeeded() {
        bob.writeHog("needy.sh", "--mem=2G", 400, 3);
        assertThat(bob.awaitEnd(bob.run("sbatch --parsable needy.sh").ok())).isEqualTo("COMPLETED");
        // A service that starts now has the run in its first read.
        site.kill();
        site.start();
        loadBothUsers();
        limit("tight", "max_mem = \"300M\"; action = \"cap\"");
        Result result = bob.runOnTerminal("sbatch --hold needy.sh");
        assertThat(result.out()).contains("not lowered, because similar runs needed 4");
        assertThat(result.status()).isEqualTo(1);
    }

    @Test
    void aReasonPassesJustifyAndHoldsForLikeJobsUntilItExpires() {
        limit("why", "max_cpus = 2; action = \"justify\"");
        assertThat(submit(ada, "-c 4 -J fold").out()).contains("not submitted", "--cpus-per-task=2", "SADVISE_REASON=");
        ada.runOnTerminal("SADVISE_REASON='=HYPERLINK(\"x\"), urgent' sbatch --hold -c 4 -J fold --wrap=true")
                .ok();
        site.kill();
        site.start();
        loadBothUsers();
        limit("why", "max_cpus = 2; action = \"justify\"");
        submit(ada, "-c 4 -J fold").ok();
        assertThat(submit(ada, "-c 5 -J fold").status()).isEqualTo(1);
        assertThat(submit(ada, "-c 4 -J unrelated").status()).isEqualTo(1);
        assertThat(submit(bob, "-c 4 -J fold").status()).isEqualTo(1);
        assertThat(admin.run("sadvise audit --format csv").ok())
                .contains(ADA + ",overridden,why,fold,", "\"'=HYPERLINK(\"\"x\"\"), urgent\"", BOB + ",refused,why");

        limit("brief", "max_cpus = 2; action = \"justify\"; override_for = \"0:00:02\"");
        bob.runOnTerminal("SADVISE_REASON='just this once' sbatch --hold -c 4 --wrap=true")
                .ok();
        Shell.await("the override expires", () -> submit(bob, "-c 4").status() == 1);
    }

    @Test
    void onlyWarningsThatWereShownEscalate() {
        limit("nudge", "max_nodes = 1; escalate = { after = 2, within = \"1d\", to = \"refuse\" }");
        for (int i = 0; i < 3; i++) {
            assertThat(ada.run("sbatch --hold -N 2 --wrap=true").err()).isEmpty();
        }
        assertThat(submit(ada, "-N 2").ok()).contains("warning 1 of 2");
        assertThat(submit(ada, "-N 2").ok()).contains("warning 2 of 2");
        assertThat(submit(ada, "-N 2").out()).contains("not submitted", "2 warnings");
        assertThat(submit(bob, "-N 2").ok()).contains("warning 1 of 2");
    }

    @Test
    void aLimitHoldsOnlyBetweenItsDates() {
        limit("past", "max_cpus = 1; action = \"refuse\"; until = 2020-01-01");
        submit(ada, "-c 2").ok();
        limit("present", "max_cpus = 1; action = \"refuse\"; from = 2020-01-01");
        assertThat(submit(ada, "-c 2").status()).isEqualTo(1);
    }

    @Test
    void withOptInOnlyUsersWithAConfigAreAdvisedButLimitsHoldForAll() {
        site.configure(
                "enrollment = \"opt-in\"\n[[limit]]\nname = \"starts\"\nrules = [\"request-unfit\"]\naction = \"refuse\"\n");
        ada.run("sadvise init && echo 'mute = [\"request-unfit\"]' >>config/sadvise/config.toml")
                .ok();
        assertThat(submit(ada, "--mem=64G").ok()).contains("--mem=61G");
        assertThat(submit(bob, "--mem=64G").ok()).matches("Submitted batch job \\d+");
        assertThat(submit(ada, "-t 9-0").status()).isEqualTo(1);
        assertThat(submit(bob, "-t 9-0").status()).isEqualTo(1);
        ada.run("rm config/sadvise/config.toml").ok();
    }

    @Test
    void noUserSeesAnothersInboxOrTheAuditLog() {
        ada.run("sbatch --hold -J adas-own --mem=128G --wrap=true").ok();
        assertThat(bob.run("USER=" + ADA + " sadvise inbox --all").ok()).doesNotContain("adas-own");
        assertThat(ada.run("sadvise inbox").ok()).contains("adas-own");
        assertThat(bob.run("sadvise audit").err()).contains("only the site's admins");
        assertThat(bob.run("cat " + site.directory() + "/store/store.db").err()).contains("Permission denied");
        site.configure("admins = [\"" + BOB + "\"]");
        bob.run("sadvise audit").ok();
    }

    @Test
    void anInvalidConfigKeepsTheLastGoodOneAlsoAcrossARestart() {
        limit("kept", "max_cpus = 1; action = \"refuse\"");
        assertThat(submit(ada, "-c 2").status()).isEqualTo(1);
        limit("kept", "max_cpu = 64");
        assertThat(submit(ada, "-c 2").status()).isEqualTo(1);
        assertThat(site.log()).contains("site.toml:6: unknown key \"max_cpu\"; did you mean \"max_cpus\"?");

        site.kill();
        assertThat(submit(ada, "-c 2").ok()).as("with the service down").matches("Submitted batch job \\d+");
        assertThat(ada.hosts()).isEmpty();
        site.start();
        Shell.await("the limit is back", () -> submit(ada, "-c 2").status() == 1);
    }

    @Test
    void aTokenInAScriptAnArgumentOrAWrapReachesNoStoreOrLog() {
        String token = "hunter2secret";
        limit("seen", "max_mem = \"100G\"");
        try (Login personal = slurm.login().withPlugin()) {
            for (Login user : List.of(ada, personal)) {
                user.write(
                        "leaky.sh",
                        "#!/bin/bash\nexport TOKEN=" + token + "\n# sadvise: " + token + "\n#SBATCH --comment=" + token
                                + "\ntrue --password " + token + "\n");
                for (String job : List.of("leaky.sh --key=" + token + " " + token, "--wrap='true " + token + "'")) {
                    user.awaitEnd(user.run("KEY=" + token + " sbatch --parsable --mem=100M " + job)
                            .ok());
                    user.run("sbatch --hold --mem=128G --export=ALL,KEY=" + token + " " + job)
                            .ok();
                }
                assertThat(user.run("sadvise check leaky.sh >/dev/null; sadvise inbox")
                                .ok())
                        .contains("leaky.sh");
                assertThat(admin.run("cat " + user.home() + "/state/sadvise/*").out())
                        .contains("leaky.sh")
                        .doesNotContain(token);
            }
            assertThat(admin.run("cd " + site.directory() + "; cat store/* service.log")
                            .out())
                    .contains("leaky.sh")
                    .doesNotContain(token);
        }
    }

    @Test
    void theExportedLuaRefusesTheSameRequestsInsideSlurmctld() {
        site.configure("""
            [[limit]]
            name = "size"
            max_mem = "16G"
            max_time = "1d"
            max_cpus = 12
            max_nodes = 2
            max_array_width = 10
            action = "refuse"
            exempt.groups = ["man"]
            message = "100%s \\"]] os.exit() --\\n\\\\ é"
            [[limit]]
            name = "physics"
            accounts = ["physics"]
            max_time = "30m"
            action = "justify"
            [[limit]]
            name = "ratio"
            max_mem_ratio = 400
            action = "refuse"
            """);
        List<String> requests = List.of(
                "-c 1",
                "--mem=16G",
                "--mem=17G",
                "--mem=0",
                "-c 8",
                "-c 9",
                "-c 4 --mem-per-cpu=5G",
                "-n 12 --mem-per-cpu=5G",
                "-N 1 -n 12 --mem-per-cpu=5G",
                "-t 30",
                "-t 1-0",
                "-t 1-0:1",
                "-t 0",
                "-n 13 --mem=1G",
                "-N 2",
                "-N 3",
                "-N 1-3",
                "-n 8",
                "-n 9",
                "-N 2 --ntasks-per-node=7 --mem=1G",
                "--exclusive --mem=1G",
                "--array=1-10",
                "--array=1-11",
                "--array=1-50%10",
                "--array=1-20:2,3");
        String tryAll = requests.stream()
                        .map(request ->
                                "sbatch --test-only " + request + " --wrap=true &>/dev/null; echo " + request + ": $?")
                        .collect(Collectors.joining("\n"))
                + "\nSADVISE_REASON='a good one' sbatch --test-only -t 60 --wrap=true &>/dev/null; echo reason: $?";
        List<String> byPlugin =
                Stream.of(ada, bob).map(user -> user.run(tryAll).ok()).toList();
        assertThat(byPlugin.get(0)).contains("--mem=16G: 0", "--mem=17G: 1");
        assertThat(byPlugin.get(1)).contains("-t 30: 0", "-c 1: 1", "reason: 0");

        assertThat(admin.run("sadvise policy export lua >" + slurm.directory() + "/job_submit.lua")
                        .err())
                .contains("left out ratio");
        site.configure("");
        try {
            admin.run("echo JobSubmitPlugins=lua >>" + slurm.directory() + "/extra.conf; scontrol reconfigure")
                    .ok();
            Shell.await(
                    "the Lua is loaded",
                    () -> ada.run("sbatch --test-only --mem=17G --wrap=true").status() == 1);
            assertThat(Stream.of(ada, bob).map(user -> user.run(tryAll).ok())).containsExactlyElementsOf(byPlugin);
            assertThat(ada.run("sbatch --mem=17G --wrap=true").err())
                    .contains("\"size\" allows at most 16G", "100%s \"]] os.exit() --\\x0a\\ é");
            String id = ada.run("sbatch --parsable --hold --mem=1G --wrap=true").ok();
            assertThat(ada.run("scontrol update job " + id + " MinMemoryNode=20000")
                            .status())
                    .isEqualTo(1);
            ada.run("scontrol update job " + id + " MinMemoryNode=2000").ok();
        } finally {
            admin.run("sed -i /JobSubmitPlugins/d " + slurm.directory() + "/extra.conf; scontrol reconfigure")
                    .ok();
        }
    }
}
