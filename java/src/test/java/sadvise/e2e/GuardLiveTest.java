package sadvise.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;
import sadvise.engine.AdviceCuts;
import sadvise.history.RecordedCut;
import sadvise.history.ResourceAmounts;
import sadvise.job.CommandSignature;
import sadvise.lab.Alone;
import sadvise.lab.Login;
import sadvise.lab.PrivateSlurm;
import sadvise.lab.Shell;
import sadvise.lab.Site;
import sadvise.query.GuardQueries;
import sadvise.query.QueryJson;
import sadvise.scheduler.slurm.text.SlurmValues;

/**
 * The guard on a real Slurm. A time limit is whole minutes and is enforced twice a minute, so every job is started
 * first, and each test then waits for its own.
 */
@Alone
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class GuardLiveTest {
    private static final String ADA = "games";
    private static final String BOB = "man";
    private static final String OUTRUN = " --time=1 --mem=10M --wrap='sleep 100'";
    private static final String SITE = """
            guard = { time = true, memory = true, lead = "1m" }
            defaults.caution = "low"
            [[limit]]
            name = "teaching"
            partitions = ["class"]
            max_time = "7m"
            action = "refuse"
            """;

    @TempDir
    static Path scripts;

    private static PrivateSlurm slurm;
    private static Site site;
    private static Login ada;
    private static Login bob;
    private static Login admin;
    private static final Map<String, String> JOBS = new HashMap<>();

    @BeforeAll
    static void startTheJobs() throws IOException {
        Path epilog = Files.writeString(scripts.resolve("epilog"), "#!/bin/sh\n");
        assertThat(epilog.toFile().setExecutable(true)).isTrue();
        slurm = PrivateSlurm.start(
                "EpilogSlurmctld=" + epilog
                        + "\nPartitionName=short Nodes=n1 MaxTime=4\nPartitionName=class Nodes=n1\nPartitionName=second Nodes=n2");
        site = new Site(slurm);
        site.configure(SITE);
        Files.writeString(
                epilog,
                "#!/bin/sh\nexec " + site.directory() + "/lib/sadvise/sadvise-epilog --config " + site.config() + "\n");
        ada = site.login(ADA).set("SBATCH_PARTITION", "class");
        bob = site.login(BOB).set("SBATCH_PARTITION", "compute");
        admin = site.login("root");
        admin.run("sacctmgr -i add qos brief maxwall=5 && sacctmgr -i add account physics"
                        + " && sacctmgr -i add account course maxwall=6"
                        + " && sacctmgr -i add user " + ADA + "," + BOB
                        + " account=physics,course defaultaccount=physics qos=normal,brief"
                        + " && sacctmgr -i add user " + Site.SERVICE_ACCOUNT + " account=physics adminlevel=operator")
                .ok();

        bob.write("size", "150");
        bob.write("seconds", "12");
        bob.write("template", """
                #!/bin/bash
                #SBATCH --mem=3G --time=10:00:00 --nodelist=n1
                perl -e '$held = "x"; $held x= '$(<size)' * 2**20; sleep '$(<seconds)
                """);
        bob.run("cp template grow.sh").ok();
        List<String> history =
                Stream.generate(() -> submit(bob, "grow.sh")).limit(8).toList();
        site.start();
        history.forEach(bob::awaitEnd);
        // The memory guard is promised once the epilog has reported a job to the service.
        bob.awaitEnd(submit(bob, "-w n1 --wrap=true"));
        Shell.awaitText(
                "the memory guard works", () -> admin.run("sadvise doctor").out());

        claim(ada, "outrun", 3);
        JOBS.put("outrun", submit(ada, "-J outrun --array=1-2" + OUTRUN));
        JOBS.put("restart", submit(ada, "-J outrun --hold" + OUTRUN));
        // Its name looks like the end of a row of squeue's, and nothing on record is for that name.
        JOBS.put(
                "forger",
                submit(ada.set("SADVISE_GUARD", "600"), "-J $'x|\\n1|outrun' --comment='sadvise: guard=600'" + OUTRUN));
        claim(ada, "greedy", 100_000);
        for (String place : List.of(
                "-p short", "-p compute -w n1 --qos=brief", "-p compute -w n1 -A course", "-p class", "-p second")) {
            JOBS.put(place, submit(ada, "-J greedy " + place + OUTRUN));
        }
        admin.run(
                        "scontrol create reservation reservationname=repair starttime=now+520 duration=10 flags=maint nodes=n2 users=root")
                .ok();
        awaitLimit(JOBS.get("outrun") + "_2", "00:03:00");
        site.kill();
        ada.run("scontrol release " + JOBS.get("restart")).ok();
        Shell.awaitText("RUNNING", () -> ada.showJob(JOBS.get("restart")).get("JobState"));
        site.start();
    }

    @AfterAll
    static void stop() {
        site.close();
        slurm.close();
    }

    private static String submit(Login user, String options) {
        return user.run("sbatch --parsable " + options).ok();
    }

    private static void awaitLimit(String job, String limit) {
        Shell.awaitText(limit, () -> admin.showJob(job).get("TimeLimit"));
    }

    /** Sends what {@code check} sends, for a cut to one minute. Real advice goes no lower than five. */
    private static void claim(Login user, String name, long original) {
        RecordedCut cut = new RecordedCut(AdviceCuts.nameKey(name), "", RecordedCut.Kind.TIME, 1, original);
        user.write(
                "query",
                QueryJson.of(new GuardQueries.RecordAdvice(
                        name, CommandSignature.UNKNOWN, ResourceAmounts.NONE, ResourceAmounts.NONE, List.of(cut))));
        String send = "$field = pack 'C N/a', 18, <STDIN>; $host = IO::Socket::UNIX->new(shift);"
                + " print $host pack 'a2 C C N/a', 'SV', 1, 3, $field; sysread $host, $_, 999; print substr $_, 13";
        assertThat(user.run("perl -MIO::Socket::UNIX -e " + Shell.quote(send) + " " + site.directory()
                                + "/socket/socket <query")
                        .ok())
                .isEqualTo("{\"answer\":true}");
    }

    @Test
    @Order(1)
    void aJobKilledByACutOfFixCompletesOnItsSecondStartAndItsDependentRuns() {
        assertThat(Shell.awaitText(
                                "kills", () -> bob.run("sadvise check grow.sh").out())
                        .replaceAll("\\s+", " "))
                .contains(
                        "a job that this kills is run again with 3G",
                        "a job that nears the new limit gets 10:00:00 back");
        assertThat(bob.run("SADVISE_GUARD_MEMORY=false sadvise check grow.sh")
                        .out()
                        .replaceAll("\\s+", " "))
                .contains("gets 10:00:00 back")
                .doesNotContain("run again");
        bob.run("sadvise fix --write grow.sh").ok();
        String cut = bob.showJob(submit(bob, "--hold grow.sh")).get("MinMemoryNode");
        bob.write("size", Long.toString(SlurmValues.mebibytes(cut).mib() + 100));

        String job = submit(bob, "grow.sh");
        String dependent = submit(bob, "-w n1 --dependency=afterok:" + job + " --wrap=true");
        String unasked = submit(bob, "--no-requeue grow.sh");
        Shell.awaitText("3G", () -> bob.showJob(job).get("MinMemoryNode"));
        bob.awaitEnd(unasked);
        assertThat(bob.showJob(unasked)).containsEntry("Restarts", "0").containsEntry("MinMemoryNode", cut);
        // A requeued job would wait for two minutes.
        Shell.awaitText("BeginTime", () -> bob.showJob(job).get("Reason"));
        admin.run("scontrol update JobId=" + job + " StartTime=now+5").ok();
        JOBS.put("requeued", job);
        JOBS.put("dependent", dependent);
    }

    @Test
    @Order(2)
    void noClaimGetsMoreThanItsUserCouldHaveAskedFor() {
        awaitLimit(JOBS.get("-p short"), "00:04:00");
        awaitLimit(JOBS.get("-p compute -w n1 --qos=brief"), "00:05:00");
        awaitLimit(JOBS.get("-p compute -w n1 -A course"), "00:06:00");
        awaitLimit(JOBS.get("-p class"), "00:07:00");
        awaitLimit(JOBS.get("-p second"), "00:08:00");
        assertThat(ada.awaitEnd(JOBS.get("forger"))).isEqualTo("TIMEOUT");
    }

    @Test
    @Order(3)
    void jobsOutrunAGuardedCutAndCompleteAlsoAcrossAKilledService() {
        assertThat(ada.awaitEnd(JOBS.get("outrun")).lines()).containsExactly("COMPLETED", "COMPLETED");
        assertThat(ada.awaitEnd(JOBS.get("restart"))).isEqualTo("COMPLETED");
        assertThat(bob.awaitEnd(JOBS.get("dependent"))).isEqualTo("COMPLETED");
        assertThat(bob.showJob(JOBS.get("requeued")))
                .containsEntry("JobState", "COMPLETED")
                .containsEntry("Restarts", "1");

        Shell.awaitText(
                "rescued,memory-guard," + JOBS.get("requeued"),
                () -> admin.run("sadvise audit --format csv").ok());
        String audit = Shell.awaitText(
                "rescued,time-guard," + JOBS.get("restart") + ",",
                () -> admin.run("sadvise audit --format csv").ok());
        assertThat(audit).containsOnlyOnce("restored,time-guard," + JOBS.get("restart") + ",");
        assertThat(ada.run("sadvise inbox").ok().replaceAll("\\s+", " "))
                .contains("the guard saved job " + JOBS.get("restart") + " (outrun)");
        assertThat(admin.run("sadvise status").ok()).containsPattern("guard +time works; memory works");
    }

    @Test
    @Order(4)
    void aServiceThatIsStoppedRestoresAnAppliedCutAtOnceAndTheRaiseCannotBeTakenToAnotherQos() {
        String said =
                bob.submitUntil("SADVISE_MODE=apply sbatch --hold --array=1-3 --time=10:00:00 grow.sh", "submitting");
        assertThat(said.replaceAll("\\s+", " ")).contains("gets 10:00:00 back");
        String job = Login.jobId(said);
        assertThat(bob.showJob(job).get("TimeLimit")).isNotEqualTo("10:00:00");
        admin.run("kill " + site.pid()).ok();
        awaitLimit(job, "10:00:00");

        // Slurm itself would let it run there for all ten hours.
        bob.write("size", "1");
        bob.write("seconds", "300");
        bob.run("scontrol update JobId=" + job + "_2 QOS=brief && scontrol release " + job + "_2")
                .ok();
        Shell.await(
                "the service has stopped",
                () -> admin.run("grep -qs '^State:.[^Z]' /proc/" + site.pid() + "/task/*/status")
                                .status()
                        != 0);
        site.start();
        awaitLimit(job + "_2", "00:05:00");
        assertThat(bob.showJob(job + "_1")).containsEntry("TimeLimit", "10:00:00");
    }
}
