package sadvise.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import sadvise.lab.Login;
import sadvise.lab.PrivateSlurm;
import sadvise.lab.Shell;
import sadvise.lab.Site;

/**
 * The watch on a real Slurm, with two login nodes that share a MariaDB. No GPU is real, so a filter adds GPU figures to
 * the rows of the real sstat. Every job is started first, and each test then waits for its own.
 */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class WatchLiveTest {
    private static final String ADA = "games";
    private static final String BOB = "man";
    private static final String GPU = "--gres=gpu:1 --mem=50M --wrap='sleep 600'";

    /** What the shipped unit's ProtectProc does. */
    private static final String HIDE_PROCESSES =
            "unshare -m sh -c 'mount -t proc -o hidepid=invisible proc /proc && exec \"$@\"' sh";

    /** Adds to a job's totals and peaks what its file holds: the use now, and the highest so far. */
    private static final String ADD_GPU_FIGURES = """
            "$real" "$@" 2>&1 | while IFS= read -r row; do
              if [ -f "gpu/${row%%.*}" ] && read -r now peak <"gpu/${row%%.*}"; then
                echo "$row" | awk -F'|' -v OFS='|' -v now="$now" -v peak="$peak" '{
                  $4 = "gres/gpumem=0,gres/gpuutil=" now "," $4; $5 = "gres/gpumem=0,gres/gpuutil=" peak "," $5; print }'
              else
                echo "$row"
              fi
            done
            """;

    private static final Map<String, String> JOBS = new HashMap<>();
    private static PrivateSlurm slurm;
    private static Site site;
    private static Site second;
    private static Login ada;
    private static Login bob;
    private static Login admin;
    private static Login slurmUser;
    private static Path socket;
    private static ProcessHandle listener;

    @BeforeAll
    static void startTheJobs() {
        slurm = PrivateSlurm.start(Map.of(
                "extra.conf", "GresTypes=gpu\nAccountingStorageTRES=gres/gpu\nPartitionName=gpu Nodes=n1,n2",
                "node.conf", "CPUs=32 RealMemory=63000 Gres=gpu:4",
                "gres.conf", "Name=gpu File=/dev/null,/dev/zero,/dev/full,/dev/random"));
        site = new Site(slurm);
        second = new Site(slurm);
        socket = site.directory().resolve("socket/sstat");
        site.asService("printf '#!/bin/sh\\ncat >>%s/mail\\n' \"$PWD\" >sendmail && chmod +x sendmail && touch mail")
                .ok();
        String database = slurm.newDatabase();
        for (Site node : List.of(site, second)) {
            node.configureShared(database, """
                    [mail]
                    enabled = true
                    sendmail = "%s/sendmail"
                    from = "hpc@site.test"
                    domain = "site.test"
                    [watch.jobs]
                    enabled = true
                    sstat_socket = "%s"
                    interval = "0:01"
                    idle_gpus = "0:05"
                    idle_interactive = "0:10"
                    memory_share = 0.6
                    grace = "0:05"
                    cancel_idle_gpus = "on"
                    [watch.login]
                    enabled = true
                    interval = "0:01"
                    after = "0:03"
                    cores = 0.1
                    memory = "50M"
                    min_uid = 5
                    exempt.users = ["%s"]
                    """.formatted(site.directory(), socket, ADA));
        }
        ada = site.login(ADA).set("SBATCH_PARTITION", "gpu");
        bob = site.login(BOB).set("SBATCH_PARTITION", "gpu");
        admin = site.login("root");
        slurmUser = slurm.login().intercept("sstat", ADD_GPU_FIGURES);
        // The last task has the id of the whole array, which must not be what is cancelled.
        JOBS.put("array", submit(ada, "-w n1 -J train --array=1-2 " + GPU));
        // No job on n2 ever shows any use.
        JOBS.put("untracked", submit(ada, "-w n2 -J untracked " + GPU));
        JOBS.put("unreadable", submit(ada, "-w n2 -J unreadable " + GPU));
        JOBS.put(
                "full",
                submit(bob, "-J full --mem=100M --wrap='perl -e \"\\$x = q(x); \\$x x= 65 * 2**20; sleep 600\"'"));
        bob.run("srun -p gpu -J shell --mem=50M sleep 600 &>/dev/null </dev/null &")
                .ok();
        Shell.awaitText("RUNNING", () -> ada.showJob(JOBS.get("array") + "_2").get("JobState"));
        slurmUser.write("gpu/" + ada.showJob(JOBS.get("array") + "_1").get("JobId"), "85 90\n");
        slurmUser.write("gpu/" + JOBS.get("array"), "0 90\n");
        slurmUser.write("gpu/" + JOBS.get("unreadable"), "0 0\n");
        site.start();
        second.start();
    }

    @AfterAll
    static void stop() {
        if (listener != null) {
            listener.destroy();
        }
        slurmUser.close();
        second.close();
        site.close();
        slurm.close();
    }

    private static String submit(Login user, String options) {
        return user.run("sbatch --parsable " + options).ok();
    }

    private static String oneLine(String text) {
        return text.replaceAll("\\s+", " ");
    }

    private static String doctor() {
        return oneLine(admin.run("sadvise doctor").out());
    }

    private static String inbox(Login user) {
        return oneLine(user.run("sadvise inbox --all").ok());
    }

    @Test
    @Order(1)
    void doctorNamesWhatTheServiceLacks() {
        Shell.awaitText("systemctl enable --now sadvise-sstat.socket", WatchLiveTest::doctor);
        String pid = slurmUser
                .run("systemd-socket-activate --accept --inetd -E PATH -E SLURM_CONF --listen " + socket + " "
                        + site.directory() + "/lib/sadvise/sadvise-sstat &>listener.log </dev/null & echo $!")
                .ok();
        listener = ProcessHandle.of(Long.parseLong(pid)).orElseThrow();
        Shell.await("the socket is there", () -> socket.toFile().exists());
        slurmUser
                .run("chown " + Site.SERVICE_ACCOUNT + " " + socket + " && chmod 600 " + socket)
                .ok();
        Shell.awaitText("is not a Slurm Operator, so it cannot cancel jobs", WatchLiveTest::doctor);
        admin.run("sacctmgr -i add user " + Site.SERVICE_ACCOUNT + " account=root adminlevel=operator")
                .ok();
        Shell.awaitText("watching running jobs works", WatchLiveTest::doctor);
        // Which is why there is a socket.
        assertThat(site.asService("sstat -anP -o JobID,AveRSS -j " + JOBS.get("untracked"))
                        .out())
                .doesNotContain(".batch");
    }

    @Test
    @Order(3)
    void heavyWorkOnTheLoginNodeIsToldAndLeftRunning() {
        long pid = Long.parseLong(bob.run(
                        "cp /usr/bin/perl cruncher && { ./cruncher -e '$x = q(x); $x x= 60 * 2**20; 1 until time > $^T + 120'"
                                + " secret-token &>/dev/null </dev/null & echo $!; }")
                .ok());
        ProcessHandle process = ProcessHandle.of(pid).orElseThrow();
        try {
            Shell.awaitText("cruncher", () -> admin.run("sadvise audit").ok());
            assertThat(process.isAlive()).isTrue();
        } finally {
            process.destroy();
        }
        String screen = bob.submitUntil("sbatch --hold --mem=10M --wrap=true", "your cruncher has been running");
        String srun = screen.lines()
                .filter(line -> line.startsWith("    srun "))
                .findFirst()
                .orElseThrow();
        assertThat(bob.run(srun.replace("--pty bash", "-w n1 echo fits")).ok()).isEqualTo("fits");
        assertThat(bob.runOnTerminal("sbatch --hold --mem=10M --wrap=true").out())
                .doesNotContain("cruncher");
        assertThat(inbox(bob) + admin.run("sadvise audit").ok() + site.log())
                .contains("cruncher")
                .doesNotContain("secret-token");
    }

    @Test
    @Order(2)
    void anIdleJobIsWarnedTwiceAndCancelledAcrossACrashAndTheOthersAreLeftAlone() {
        String idle = JOBS.get("array") + "_2";
        Shell.awaitText(
                "first of two warnings",
                () -> oneLine(site.asService("cat mail").ok()));
        site.kill();
        second.kill();
        site.start();
        second.start(HIDE_PROCESSES, "");
        assertThat(Shell.awaitText("was cancelled", () -> inbox(ada)))
                .contains(
                        "job " + idle + " (train) has not used its GPU",
                        "the first of two warnings",
                        "This is the last warning.")
                .doesNotContain("untracked", "unreadable", JOBS.get("array") + "_1");
        assertThat(admin.run("sadvise audit --format csv").ok().lines().filter(line -> line.contains("warning")))
                .hasSize(3)
                .allMatch(line -> line.contains(idle));
        assertThat(ada.showJob(idle).get("JobState")).isEqualTo("CANCELLED");
        for (String job : List.of(JOBS.get("array") + "_1", JOBS.get("untracked"), JOBS.get("unreadable"))) {
            assertThat(ada.showJob(job).get("JobState")).isEqualTo("RUNNING");
        }
        Shell.awaitText(
                "sadvise_site_audit_events_total{event=\"cancelled\"} 1",
                () -> admin.run("sadvise status --format prometheus").out());
    }

    @Test
    @Order(4)
    void anIdleSessionAndLowMemoryAreToldFromSlurmsOwnFigures() {
        Shell.awaitText("(shell) is interactive, and has been idle", () -> inbox(bob));
        Shell.awaitText("of its 100M of memory", () -> inbox(bob));
    }

    @Test
    @Order(5)
    void doctorSaysWhenTheServiceCannotSeeProcesses() {
        assertThat(oneLine(second.asService("sadvise doctor").out())).contains("set ProtectProc=default");
    }
}
