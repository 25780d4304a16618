package sadvise.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import sadvise.lab.InProcess;
import sadvise.lab.Login;
import sadvise.lab.PrivateSlurm;
import sadvise.lab.Result;
import sadvise.lab.Site;

/** Profiles and the site's report, with a real sbatch and the site's service. */
class SharedSettingsTest {
    private static Site site;

    @BeforeAll
    static void start() {
        site = new Site(PrivateSlurm.shared());
        site.configure("admins = [\"root\"]\n");
        site.start();
    }

    @AfterAll
    static void stop() {
        site.close();
    }

    @Test
    void aColleaguesProfileAdvisesAFirstRunAndIsNeverApplied() {
        Login shell = site.login("root");
        shell.write("erin.txt", """
                JobID|User|JobName|State|Elapsed|Timelimit|AllocCPUS|NNodes|ReqMem|WorkDir|SubmitLine
                1|erin|fold.sh|COMPLETED|00:40:00|01:00:00|1|1|100M|/home/erin|sbatch fold.sh
                """);
        shell.run("sadvise history --history erin.txt --export profile -o lab.toml")
                .ok();
        shell.write(
                "config/sadvise/config.toml", "mode = \"apply\"\nrepeat = \"always\"\nprofiles = [\"~/lab.toml\"]\n");
        // A script with the body of another test's would be taken for a copy of it, and judged on its runs.
        shell.write("fold.sh", "#!/bin/bash\n#SBATCH --hold --mem=100M --time=10\necho folding\n");

        assertThat(shell.run("COLUMNS=200 sadvise check fold.sh").out())
                .contains("1 run in the profile lab.toml took up to 0:40:00", "--time=1:00:00");
        String said = shell.submitUntil("sbatch fold.sh", "sadvise:");
        assertThat(said).contains("1 run in the profile lab.toml took up to 0:40:00", "--time=1:00:00");
        assertThat(shell.showJob(Login.jobId(said))).containsEntry("TimeLimit", "00:10:00");
    }

    @Test
    void onlyAnAdminsReportHasTheRecordOfAdvice() {
        Login admin = site.login("root");
        admin.write("config/sadvise/config.toml", "repeat = \"always\"\n");
        admin.write("tiered.sh", "#!/bin/bash\ntrue\n");
        admin.submitUntil("sbatch --hold --mem=128G tiered.sh", "sadvise:");
        admin.awaitEnd(
                Login.jobId(admin.runOnTerminal("sbatch --mem=100M tiered.sh").ok()));

        String report = "sadvise report --site --name tiered.sh --format json -o -";
        JsonNode tables = InProcess.json(admin.run(report));
        assertThat(tables.at("/advice/0/given").asInt()).isOne();
        assertThat(tables.at("/advice/0/followed").asInt()).isOne();
        assertThat(tables.get("replay")).isEmpty();
        Result others = site.login("games").run(report);
        assertThat(InProcess.json(others).get("advice")).isEmpty();
        assertThat(others.err()).contains("only the site's admins");
    }
}
