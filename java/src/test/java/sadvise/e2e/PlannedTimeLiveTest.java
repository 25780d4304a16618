package sadvise.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import sadvise.lab.Login;
import sadvise.lab.PrivateSlurm;
import sadvise.lab.Result;
import sadvise.lab.Shell;

/** Planned time on whichever Slurm is installed. Before 23.11 the setting is shown but not honoured, so no plan may be set. */
class PlannedTimeLiveTest {
    private static final String SOFT = ",time_min_as_soft_limit";

    @Test
    void aJobIsBackfilledByItsPlanAndOutrunsItOnlyWhereTheLimitIsSoft() {
        try (PrivateSlurm slurm = PrivateSlurm.start("");
                Login bare = slurm.login();
                Login user = slurm.login().withPlugin()) {
            for (Login shell : List.of(user, bare)) {
                shell.write("config/sadvise/config.toml", "planned_time = true\n");
                shell.write("nap.sh", "#!/bin/sh\n#SBATCH --time=3:00:00 --mem=100M --nodelist=n1\nsleep ${NAP:-1}\n");
            }
            String ids = user.run("for i in 1 2 3 4 5; do sbatch --parsable nap.sh; done")
                    .ok();
            ids.lines().forEach(user::awaitEnd);
            user.submitUntil("sbatch --hold nap.sh", "time-over");
            assertThat(timeMin(user, "sbatch --hold nap.sh")).isEqualTo("N/A");

            reconfigure(slurm, "s/^SchedulerParameters=.*/&,bf_interval=2" + SOFT + "/");
            Shell.awaitText(SOFT, () -> slurm.shell("scontrol show config").out());
            if (slurm.shell("scontrol --version").ok().replaceAll(".* ", "").compareTo("23.11") < 0) {
                // Each submit is a new process, which asks the controller afresh.
                assertThat(timeMin(user, "sadvise submit --hold nap.sh")).isEqualTo("N/A");
                assertThat(user.run("sadvise check nap.sh").out()).contains("time-over");
                assertThat(user.run("sadvise doctor").out()).contains("23.11");
                return;
            }

            Shell.await(
                    "a plan is set", () -> timeMin(user, "sbatch --hold nap.sh").equals("00:01:00"));
            String planned = backfill(user, bare);
            assertThat(user.runOnTerminal("sbatch --hold nap.sh").ok()).matches("Submitted batch job \\d+");
            assertThat(user.run("sadvise check nap.sh").out()).doesNotContain("time-over");
            assertThat(timeMin(user, "sadvise submit --hold nap.sh")).isEqualTo("00:01:00");
            assertThat(timeMin(user, "sbatch --hold --time-min=7 nap.sh")).isEqualTo("00:07:00");
            assertThat(timeMin(user, "sbatch --hold --deadline=now+1days nap.sh"))
                    .isNotEqualTo("00:01:00");
            assertThat(user.awaitEnd(planned)).isEqualTo("COMPLETED");
            assertThat(Integer.parseInt(
                            user.run("sacct -nXP -o ElapsedRaw -j " + planned).ok()))
                    .isGreaterThan(60);

            reconfigure(slurm, "s/" + SOFT + "//");
            Shell.await(
                    "no plan is set",
                    () -> timeMin(user, "sbatch --hold nap.sh").equals("N/A"));
            assertThat(timeMin(user, "sadvise submit --hold nap.sh")).isEqualTo("N/A");
        }
    }

    /** Leaves one CPU free for ten minutes, and gives the planned job that starts there while an unplanned one waits. */
    private static String backfill(Login user, Login bare) {
        String other = "sbatch --parsable --nodelist=n1 --mem=100M --time=10 --wrap 'sleep 600' --cpus-per-task=";
        awaitRunning(bare, bare.run(other + 31).ok());
        bare.run(other + 32).ok();
        String unplanned =
                user.run("SADVISE_PLANNED_TIME=false sbatch --parsable nap.sh").ok();
        Result piped = user.run("NAP=65 sbatch --parsable nap.sh");
        assertThat(piped.err()).isEmpty();
        awaitRunning(user, piped.ok());
        assertThat(user.showJob(piped.ok()))
                .containsAllEntriesOf(Map.of("Scheduler", "Backfill", "TimeLimit", "03:00:00", "TimeMin", "00:01:00"));
        assertThat(user.showJob(unplanned)).containsAllEntriesOf(Map.of("JobState", "PENDING", "TimeMin", "N/A"));
        return piped.ok();
    }

    private static void awaitRunning(Login shell, String id) {
        Shell.awaitText("RUNNING", () -> shell.showJob(id).get("JobState"));
    }

    private static String timeMin(Login shell, String command) {
        String id = Login.jobId(shell.run(command).ok());
        String least = shell.showJob(id).get("TimeMin");
        shell.run("scancel " + id).ok();
        return least;
    }

    private static void reconfigure(PrivateSlurm slurm, String edit) {
        slurm.shell("sed -i " + Shell.quote(edit) + " slurm.conf && scontrol reconfigure")
                .ok();
    }
}
