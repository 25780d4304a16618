package sadvise.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import sadvise.history.Run;
import sadvise.lab.InProcess;
import sadvise.lab.Login;
import sadvise.lab.PrivateSlurm;
import sadvise.lab.Result;
import sadvise.lab.Shell;
import sadvise.lab.Site;
import sadvise.scheduler.slurm.Sacct;
import sadvise.scheduler.slurm.SlurmCommands;
import sadvise.scheduler.slurm.SlurmException;
import sadvise.scheduler.slurm.text.TresList;

/** Waits from a real accounting database, and billing units as Slurm counts them. */
class GainsLiveTest {
    private static final String WEIGHTS = " MaxTime=4-0 DefaultTime=1:00:00 TRESBillingWeights=CPU=1.5,Mem=0.3G\n";
    private static final List<String> USERS = List.of("games", "man", "lp", "mail", "news");
    private static final String CUT =
            "in the last 4 weeks, most jobs of this size started within 6 h; of the suggested size, within 20 min";

    private static PrivateSlurm slurm;
    private static Site site;
    private static Login ada;
    private static Login admin;
    private static int copies;

    @BeforeAll
    static void startWithFourWeeksOfWaits() {
        slurm = PrivateSlurm.start("PriorityType=priority/multifactor\n"
                + "PartitionName=main Nodes=n1" + WEIGHTS + "PartitionName=quick Nodes=n2" + WEIGHTS
                + "PartitionName=owners Nodes=n2 AllowGroups=root" + WEIGHTS
                + "PartitionName=large Nodes=m[1-8],b1" + WEIGHTS);
        site = new Site(slurm);
        ada = site.login(USERS.get(0));
        admin = slurm.login();
        admin.run("sacctmgr -i add account lab && sacctmgr -i add user " + String.join(",", USERS) + " account=lab")
                .ok();
        String model = Login.jobId(
                admin.run("sbatch -p main --mem=100M -J align --wrap=true").ok());
        admin.awaitEnd(model);
        StringBuilder sql = new StringBuilder(
                "USE slurm_acct_db; CREATE TEMPORARY TABLE one SELECT * FROM lab_job_table WHERE id_job = " + model
                        + ";");
        for (String user : USERS) {
            String uid = admin.run("id -u " + user).ok().strip();
            for (int day = 1; day <= 12; day++) {
                sql.append(copy(user, uid, day, "main", 48 * 60, 290, "align"))
                        .append(copy(user, uid, day, "main", 6 * 60, 17, "sort"))
                        .append(copy(user, uid, day, "quick", 48 * 60, 8, "index"))
                        .append(copy(user, uid, day, "owners", 48 * 60, 0, "merge"));
            }
        }
        admin.write("waits.sql", sql.toString());
        admin.run(slurm.mariadb("source " + admin.home().resolve("waits.sql"))).ok();
        ada.write("align.sh", "#!/bin/sh\n#SBATCH -J align -p main -t 2-0 --mem=100M\ntrue\n");
        site.start();
        Shell.awaitText(CUT, () -> words(ada.run("sadvise check align.sh")));
    }

    /** A job that was held for a day, then waited, and ran for twenty minutes. */
    private static String copy(
            String user, String uid, int daysAgo, String partition, int limit, int waited, String name) {
        long eligible = Instant.now().minus(Duration.ofDays(daysAgo)).getEpochSecond();
        return """
                UPDATE one SET job_db_inx = %1$d, id_job = %1$d, id_user = %2$s, account = 'lab', `partition` = '%4$s', timelimit = %5$d,
                  id_assoc = (SELECT id_assoc FROM lab_assoc_table WHERE user = '%3$s'), job_name = '%6$s', submit_line = NULL,
                  time_submit = %7$d - 86400, time_eligible = %7$d, time_start = %8$d, time_end = %8$d + 1200;
                INSERT INTO lab_job_table SELECT * FROM one;
                """.formatted(100_000 + copies++, uid, user, partition, limit, name, eligible, eligible + 60L * waited);
    }

    @AfterAll
    static void stop() {
        site.close();
        slurm.close();
    }

    private static String words(Result result) {
        return (result.out() + result.err()).replaceAll("\\s+", " ");
    }

    @Test
    void theHookCheckAndJobGiveTheSameWaits() {
        String[] said = {CUT, "--partition=main,quick", "within 6 h; in the other partition, within 10 min"};
        assertThat(words(ada.run("sadvise check align.sh"))).contains(said).doesNotContain("owners");
        assertThat(ada.submitUntil("sbatch --test-only align.sh", "suggested size")
                        .replaceAll("\\s+", " "))
                .contains(said);

        String blocker = Login.jobId(admin.run("sbatch -p main --exclusive --mem=100M --wrap='sleep 300'")
                .ok());
        Shell.awaitText("RUNNING", () -> admin.showJob(blocker).get("JobState"));
        String id = Login.jobId(ada.run("sbatch align.sh").ok());
        assertThat(Shell.awaitText("wait in the last", () -> words(ada.run("sadvise job " + id))))
                .contains("wait in the last 4 weeks, most jobs of this size started within 6 h")
                .contains(said);
        ada.run("scontrol hold " + id).ok();
        assertThat(words(ada.run("sadvise job " + id))).contains("JobHeldUser").doesNotContain("wait in the last");

        String both = Login.jobId(
                ada.run("sbatch --partition=main,quick -J both align.sh").ok());
        assertThat(ada.awaitEnd(both)).isEqualTo("COMPLETED");
        admin.run("scancel " + id + " " + blocker).ok();
    }

    @Test
    void anAdminCanTestTheFiguresOnTheSitesOwnAccounting() {
        JsonNode replay = InProcess.json(admin.run("sadvise replay --waits --format json"));
        assertThat(replay.path("from_submit").asBoolean()).isFalse();
        JsonNode faster = replay.at("/claims/faster_partition/shown");
        assertThat(faster.path("held").asInt())
                .isPositive()
                .isEqualTo(faster.path("cases").asInt());
    }

    @Test
    void billingUnitsAreThoseThatSlurmRecords() {
        ada.write("big.sh", "#!/bin/sh\n#SBATCH -J big -p large -c 3 --mem=128G\ntrue\n");
        JsonNode finding = InProcess.json(ada.run("sadvise check --format json big.sh || true"))
                .at("/findings/0");
        String memory = finding.at("/suggest/mem").asText();
        assertThat(billing("")).isEqualTo(finding.at("/gain/billing/asked").asText());
        assertThat(billing("--mem=" + memory))
                .isEqualTo(finding.at("/gain/billing/suggested").asText());
    }

    private static String billing(String options) {
        String id = Login.jobId(ada.run("sbatch --hold " + options + " big.sh").ok());
        Map<String, String> job = ada.showJob(id);
        ada.run("scancel " + id).ok();
        return new TresList(job.getOrDefault("ReqTRES", job.get("TRES"))).get("billing");
    }

    @Test
    void timeHeldIsNoPartOfAWait() throws SlurmException {
        String id = Login.jobId(
                admin.run("sbatch --hold -p quick --mem=100M --wrap=true").ok());
        Instant later = Instant.now().plusSeconds(2);
        Shell.await("it has been held for a while", () -> Instant.now().isAfter(later));
        admin.run("scontrol release " + id).ok();
        admin.awaitEnd(id);
        Run run = new Sacct(new SlurmCommands(admin.environment()))
                .byId(List.of(id))
                .get(0)
                .run();
        assertThat(run.eligible()).isAfter(run.submit()).isBeforeOrEqualTo(run.start());
    }
}
