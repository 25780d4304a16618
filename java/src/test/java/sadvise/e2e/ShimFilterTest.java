package sadvise.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static sadvise.e2e.ScriptedSite.ADVICE;
import static sadvise.e2e.ScriptedSite.SBATCH;

import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import sadvise.lab.Alone;
import sadvise.lab.Login;
import sadvise.lab.PrivateSlurm;
import sadvise.lab.Result;

/** The same library in Slurm's cli_filter role. */
@Alone
class ShimFilterTest {
    private final ScriptedSite site = new ScriptedSite(PrivateSlurm.shared());
    private final Login login = site.login;

    @BeforeEach
    void turnTheFilterOn() {
        String plugins =
                login.run("scontrol show config | sed -n 's/^PluginDir *= //p'").ok();
        login.write(
                "slurm.conf",
                site.read("slurm.conf") + "\nCliFilterPlugins=sadvise\nPluginDir=" + plugins + ":"
                        + site.path("install/lib") + "\n");
        login.set("SADVISE_SITE_CONFIG", site.path("site.toml"));
        site.startHost();
    }

    @AfterEach
    void close() {
        site.close();
    }

    @Test
    void aloneItAdvisesChangesRefusesAndSendsTheJobId() {
        login.write("plugstack.conf", "");
        Result result =
                login.run("SADVISE_TEST_SET='mem=1G cpus-per-task=2' sbatch --parsable -H -c8 --mem-per-cpu=1G job.sh");
        assertThat(result.err()).isEqualTo(ADVICE + "\n");
        assertThat(login.showJob(result.ok()))
                .containsEntry("MinMemoryNode", "1G")
                .containsEntry("MinCPUsNode", "2");
        assertThat(site.heard("Outcome["))
                .singleElement()
                .asString()
                .endsWith("[ticket=ticket-0, choice=null, jobId=" + result.ok() + "]");

        assertThat(login.run("SADVISE_TEST_ACTION=REFUSE " + SBATCH)).isEqualTo(new Result(1, "", ADVICE + "\n"));
    }

    @Test
    void withBothRolesOnItAdvisesOnceAndStillSendsTheJobId() {
        site.assertAdvised();
        assertThat(site.heard("Submit[")).hasSize(1);
        assertThat(site.heard("Outcome[")).hasSize(1);

        String id = login.run("srun -Q --mem=10M sh -c 'echo $SLURM_JOB_ID'").ok();
        assertThat(site.heard("jobId=" + id + "]")).hasSize(1);
    }

    @Test
    void scrontabIsLeftAlone() {
        login.write("slurm.conf", site.read("slurm.conf") + "ScronParameters=enable\n");
        login.write("table", "#SCRON --mem=10M\n@daily true\n");
        // The filter runs on each entry before the controller, which has scrontab off, turns the table down.
        // Slurm 22.05 says so on stderr, and 24.11 on stdout.
        String said = login.run("scrontab table 2>&1").out();
        assertThat(said).doesNotContain(ADVICE).isNotEmpty();
        assertThat(site.read("heard")).isEmpty();
    }
}
