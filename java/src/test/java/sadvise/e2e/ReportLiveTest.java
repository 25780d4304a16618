package sadvise.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import sadvise.history.CutRestoration;
import sadvise.history.RecordedCut;
import sadvise.job.Memory;
import sadvise.lab.Browser;
import sadvise.lab.InProcess;
import sadvise.lab.Login;
import sadvise.lab.PrivateSlurm;
import sadvise.lab.Site;
import sadvise.store.GuardTables;
import sadvise.store.sql.SqlConnection;
import sadvise.store.sql.SqliteFile;

/** The site's report on real submissions, from a real Slurm's accounting and the service's record. */
class ReportLiveTest {
    @Test
    void aSavedHistoryIsNotTakenToBeFromTheLocalCluster() {
        try (Login login = PrivateSlurm.shared().login()) {
            String saved = login.write("saved.txt", "JobID|User|JobName|State|Elapsed\n7|ana|fit|COMPLETED|01:00:00\n")
                    .toString();

            assertThat(InProcess.as(login)
                            .run("report", "--site", "--history", saved, "-o", "-")
                            .ok())
                    .contains("no suggestion is checked against them")
                    .doesNotContain("All jobs on");
        }
    }

    @Test
    void showsAdviceThatWasFollowedAndAKillAfterItAndARescue() throws SQLException, IOException {
        try (Site site = new Site(PrivateSlurm.shared());
                Browser browser = new Browser()) {
            site.start();
            Login user = site.login("games");
            user.write("reported.sh", """
                    #!/bin/sh
                    #SBATCH --time=5 --mem-per-cpu=3G
                    perl -e '$held = "x"; $held x= $ENV{MEGABYTES} * 2**20; sleep 8'
                    """);
            user.run("for i in 1 2 3 4 5; do MEGABYTES=100 sbatch --parsable reported.sh; done")
                    .ok()
                    .lines()
                    .forEach(user::awaitEnd);
            Matcher advice = Pattern.compile("--mem-per-cpu=(\\w+)")
                    .matcher(user.submitUntil("sbatch --hold reported.sh", "last 5 runs"));
            user.run("scancel --me --name=reported.sh").ok();
            assertThat(advice.find()).isTrue();
            Memory cut = Memory.parseOption(advice.group(1)).orElseThrow();
            String follow = " sbatch --parsable " + advice.group() + " reported.sh";
            String fits = user.run("MEGABYTES=100" + follow).ok();
            String dies = user.run("MEGABYTES=" + (cut.mib() + 200) + follow).ok();
            assertThat(user.awaitEnd(fits)).isEqualTo("COMPLETED");
            user.awaitEnd(dies);

            // A real rescue takes minutes, and GuardLiveTest waits for those. Here one is put on record for a real job.
            try (SqlConnection sql = new SqliteFile(site.directory().resolve("store")).open()) {
                GuardTables.advance(
                                new CutRestoration(
                                        "games",
                                        fits,
                                        RecordedCut.Kind.TIME,
                                        CutRestoration.State.RESCUED,
                                        1,
                                        5,
                                        "",
                                        Instant.now()),
                                List.of())
                        .run(sql);
            }

            Login admin = site.login("root");
            admin.run("sadvise report --site --name reported.sh -o report.html").ok();
            browser.open(admin.home().resolve("report.html"), 1280);

            assertThat(browser.texts("#advice h2")).containsExactly("Advice followed");
            assertThat(browser.texts("#advice td[data-title=User]")).containsExactly("games");
            assertThat(browser.texts("#advice td[data-title=Followed]")).containsExactly("1");
            assertThat(browser.texts("#advice td[data-title=Kills]")).containsExactly("1");
            assertThat(browser.texts("#advice td[data-title='GiB-hours saved']"))
                    .containsExactly("<0.1");
            assertThat(browser.texts("#kills td"))
                    .startsWith(dies, "games")
                    .endsWith("memory", "advised", "3G", cut.toString());
            assertThat(browser.texts("#jobs td.suggestion code").get(0)).startsWith("--mem-per-cpu=");
            assertThat(browser.texts("#rescues td"))
                    .startsWith(fits + "reported.sh", "games")
                    .endsWith("time", "0:01:00", "0:05:00", "<0.1");
            assertThat(browser.console()).isEmpty();
            assertThat(user.run("sadvise history --name reported.sh --format json")
                            .ok())
                    .contains("\"last_job_id\":\"" + dies + "\"", "\"mem-per-cpu\":");
            String rescues = "sadvise report --site --table rescues";
            assertThat(user.run(rescues).ok()).contains("reported.sh");
            assertThat(site.login("man").run(rescues).ok()).doesNotContain("reported.sh");
        }
    }
}
