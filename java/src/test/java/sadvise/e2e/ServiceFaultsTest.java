package sadvise.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import sadvise.lab.Alone;
import sadvise.lab.Login;
import sadvise.lab.PrivateSlurm;
import sadvise.lab.Result;
import sadvise.lab.Shell;
import sadvise.lab.Site;

/** The site's service under faults of Slurm's accounting, its database, its disk and its clock, with real submissions. */
@Alone
class ServiceFaultsTest {
    private static PrivateSlurm slurm;

    private final Site site = new Site(slurm);
    private final Login user = site.login("games").withDefaultDeadline();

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

    private void startWithMariaDb() {
        site.configureShared(slurm.newDatabase(), Site.JUSTIFY);
        site.start();
        awaitLimit();
    }

    private void awaitLimit() {
        user.submitUntil("sbatch --test-only -c 2 --wrap=true", "not submitted");
    }

    private void assertAdvisedAndUnchanged() {
        String said = user.submitUntil("sbatch --hold --mem=128G --wrap=true", "--mem=123G");
        assertThat(user.showJob(Login.jobId(said))).containsEntry("MinMemoryNode", "128G");
    }

    private void assertReasonGoesOnRecord(String reason) {
        String command = "rm -f run/sadvise/*.slow; SADVISE_REASON='" + reason + "' sbatch --hold -c 2 --wrap=true";
        assertThat(user.runOnTerminal(command).ok()).contains("your reason is on record");
        assertThat(user.runOnTerminal("sbatch --hold -c 2 -J unexcused --wrap=true")
                        .ok())
                .as("overrides cannot be read, so the limit stops nobody")
                .contains("Submitted batch job");
    }

    private void awaitOverride(String reason) {
        Shell.awaitText(reason, () -> site.asService("sadvise override").out());
    }

    @Test
    void withSlurmdbdAndThenMariaDbHungAdviceGoesOnAndAnOverrideOutlivesACrash() {
        startWithMariaDb();
        slurm.whileHung("slurmdbd", this::assertAdvisedAndUnchanged);
        slurm.whileHung("mariadb", () -> {
            assertAdvisedAndUnchanged();
            assertReasonGoesOnRecord("while it hung");
            Shell.awaitText("the store has not answered", site::log);
            assertThat(site.asService("sadvise status").out()).contains("FAILING", "no answer for");
            site.kill();
        });
        site.start();
        awaitOverride("while it hung");
    }

    @Test
    void withSlurmdbdAndThenMariaDbDownAdviceGoesOnAndRecordsAreWrittenOnItsReturn() {
        startWithMariaDb();
        slurm.whileDown("slurmdbd", this::assertAdvisedAndUnchanged);
        slurm.whileDown("mariadb", () -> {
            assertAdvisedAndUnchanged();
            assertReasonGoesOnRecord("while it was down");
            user.run("sbatch --hold --mem=128G -J piped-meanwhile --wrap=true").ok();
        });
        awaitOverride("while it was down");
        Shell.awaitText("piped-meanwhile", () -> user.run("sadvise inbox --all").out());
        assertThat(site.log()).contains("the store works again");
        Shell.awaitText(
                "unenforced,why,unexcused",
                () -> site.asService("sadvise audit --format csv").out());
    }

    @Test
    void jobsThatWereHiddenFromItAreReadOnceTheyAreNot() {
        user.awaitEnd(user.run("sbatch --parsable -o /dev/null -J while-hidden --wrap=true")
                .ok());
        String url = slurm.newDatabase();
        String select = "use " + url.substring(url.lastIndexOf('/') + 1) + "; select ";
        site.configureShared(url, "");
        configureAccounting("$ a PrivateData=jobs");
        // In 26.05, sacctmgr shows the PrivateData of the caller's slurm.conf as that of slurmdbd.
        site.asService("echo PrivateData=jobs >>$SLURM_CONF").ok();
        try {
            site.start();
            Shell.awaitText("PrivateData hides", site::log);
            Result status = site.asService("sadvise status");
            assertThat(status.status()).isEqualTo(1);
            assertThat(status.out()).contains("not read yet", "STOPPED");
            site.kill();
        } finally {
            configureAccounting("/^PrivateData/d");
            site.asService("sed -i /^PrivateData/d $SLURM_CONF").ok();
        }
        site.start();
        Shell.awaitText(
                "while-hidden",
                () -> slurm.shell(slurm.mariadb(select + "name from runs")).out());
    }

    private static void configureAccounting(String edit) {
        slurm.shell("sed -i '" + edit + "' " + slurm.directory() + "/slurmdbd.conf && sacctmgr -i reconfigure")
                .ok();
    }

    @Test
    void withItsDatabaseAbsentFromTheStartItAdvisesAndStatusSaysSo() {
        site.configureShared(slurm.newDatabase() + "_absent", "");
        site.start();
        assertAdvisedAndUnchanged();
        Result status = site.asService("sadvise status");
        assertThat(status.status()).isEqualTo(1);
        assertThat(status.out()).contains("FAILING", "Unknown database");
    }

    @Test
    void halfAReplyFromSacctIsLoggedAndTheClusterRulesGoOn() {
        user.awaitEnd(user.run("sbatch --parsable -o /dev/null --wrap=true").ok());
        site.intercept("sacct", "$real \"$@\" | head -c 150");
        site.start();
        assertAdvisedAndUnchanged();
        Shell.awaitText("accounting failed: sacct's output", site::log);
    }

    @Test
    void onAFullDiskAReasonIsNotSaidToBeOnRecordAndIsWrittenWhenThereIsRoom() {
        site.configure(Site.JUSTIFY);
        site.asService("mkdir store").ok();
        site.start("unshare --mount sh -c 'mount -t tmpfs -o size=4m,mode=777 none store && exec \"$@\"' sh", "");
        awaitLimit();
        String filler = "/proc/" + site.pid() + "/root" + site.directory() + "/store/filler";
        assertThat(slurm.shell("head -c 5M /dev/zero >" + filler).err()).contains("No space left");

        assertAdvisedAndUnchanged();
        String said = user.submitUntil(
                "SADVISE_REASON='with no room' sbatch --hold -c 2 -J \"j$(tr -dc g-z </dev/urandom | head -c 9)\" --wrap=true",
                "your reason is not on record");
        assertThat(user.showJob(Login.jobId(said))).containsEntry("NumCPUs", "2");
        slurm.shell("rm " + filler).ok();
        awaitOverride(said.split(" ", -1)[1]);
    }

    @Test
    void whenItsClockJumpsOrDaylightSavingChangesAdviceAndLimitsGoOn() {
        site.configure(Site.JUSTIFY);
        slurm.shell("cc -shared -fPIC -Wall -Wextra -Werror -o " + site.directory() + "/clock.so "
                        + PrivateSlurm.PROJECT + "/native/tests/shifted_clock.c && chmod a+rx " + site.directory()
                        + "/clock.so")
                .ok();
        site.start("", "TZ=CET-1CEST,M3.5.0,M10.5.0/3 LD_PRELOAD=$PWD/clock.so CLOCK_SHIFT_LINK=$PWD/clock");
        // Just before and after the hour that spring skips, and inside the hour that autumn repeats.
        for (String time : List.of("2090-03-26 01:59:58 CET", "2090-03-26 03:00:01 CEST", "2001-10-28 02:30:00 CEST")) {
            site.asService("ln -s -- $(($(date -d '" + time
                            + "' +%s) - $(date +%s))) clock.new && mv -T clock.new clock")
                    .ok();
            try {
                assertAdvisedAndUnchanged();
                user.submitUntil("sbatch --hold -c 2 --wrap=true", "not submitted");
            } catch (AssertionError e) {
                throw new AssertionError("at " + time + ", the service logged:\n" + site.log(), e);
            }
        }
        assertThat(site.asService("sadvise audit --since 2000-01-01 --format csv")
                        .ok())
                .contains("2090-03-26", "2001-10-28");
    }
}
