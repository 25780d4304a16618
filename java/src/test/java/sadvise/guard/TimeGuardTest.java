package sadvise.guard;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import sadvise.config.GuardConfig;
import sadvise.engine.Guards;
import sadvise.history.RecordedCut;
import sadvise.scheduler.slurm.control.Ceiling;
import sadvise.scheduler.slurm.control.Controller;

/** Ten hours were cut to one, and the guard acts five minutes before that hour is up. */
class TimeGuardTest {
    private GuardedSite site;
    private FakeController slurm;
    private Guard guard;

    @BeforeEach
    void adviseACut(@TempDir Path directory) {
        site = new GuardedSite(directory);
        slurm = site.slurm;
        guard = site.start("login1");
        site.advise(RecordedCut.Kind.TIME, 600, 60);
    }

    @AfterEach
    void close() {
        site.close();
    }

    @Test
    void aJobGetsItsEarlierLimitOnlyWhenItNearsTheCutAndIsRescuedOnlyOnceItPassesIt() {
        site.run();
        site.after(54, guard);
        assertThat(slurm.changes).isEmpty();
        site.after(1, guard);
        assertThat(slurm.changes).containsExactly("1 TIME=600");
        site.after(4, guard);
        assertThat(site.audit()).containsExactly("restored 1: --time=1:00:00 raised to --time=10:00:00");
        site.after(2, guard);
        site.after(2, guard);
        assertThat(site.audit()).hasSize(2).endsWith("rescued 1: ran past --time=1:00:00");
        assertThat(site.inbox()).contains("the guard has given it --time=10:00:00", "the guard saved job 1 (align)");
    }

    @Test
    void onlyTheSameUsersJobWithThatNameAndExactlyThatLimitIsGuarded() {
        site.run().user = "bob";
        site.run().name = "other";
        site.run().minutes = 59;
        site.run().heterogeneous = true;
        site.run().submit = site.clock.instant().minusSeconds(60);
        site.after(56, guard);
        assertThat(slurm.changes).isEmpty();
    }

    @Test
    void aCutOfACutGoesBackToTheFirstRequest() {
        site.advise(RecordedCut.Kind.TIME, 60, 20);
        site.run().minutes = 20;
        site.after(16, guard);
        assertThat(slurm.changes).containsExactly("1 TIME=600");
    }

    @Test
    void aUserWhoLowersTheLimitAgainKeepsTheLowerOne() {
        FakeController.Entry job = site.run();
        site.after(55, guard);
        job.minutes = 60;
        site.after(1, guard, site.start("login2"));
        assertThat(job.minutes).isEqualTo(60);
    }

    @Test
    void aJobWithASignalIsRestoredBeforeTheSignalIsDue() {
        slurm.start(site.submit(Duration.ofMinutes(20), true));
        site.after(33, guard);
        assertThat(slurm.changes).isEmpty();
        site.after(1, guard);
        assertThat(slurm.changes).containsExactly("1 TIME=600");
    }

    @Test
    void theLimitsOfWhereTheJobIsNowBoundWhatItGets() {
        site.run().partition = "short";
        site.after(55, guard);
        site.siteLimit = new Ceiling(90, "the site's limit \"course\"");
        site.run();
        site.after(55, guard);
        site.config =
                new GuardConfig(true, false, Duration.ofMinutes(5), Duration.ofMinutes(70), 2, Duration.ofDays(7));
        site.run();
        site.after(55, guard);
        assertThat(slurm.changes).containsExactly("1 TIME=120", "2 TIME=90", "3 TIME=70");
        assertThat(site.audit().get(0)).endsWith("the most that partition short allows");
    }

    @Test
    void aRaisedJobThatIsMovedToWhereLessIsAllowedIsLoweredUnlessAnAdminHasGivenItMore() {
        FakeController.Entry moved = site.run();
        FakeController.Entry granted = site.run();
        site.after(55, guard);
        moved.partition = "short";
        granted.partition = "short";
        granted.minutes = 700;
        site.after(1, site.start("login2"));
        site.after(1, guard);
        assertThat(slurm.changes).containsExactly("1 TIME=600", "2 TIME=600", "1 TIME=120");
        assertThat(site.audit()).endsWith("lowered 1: lowered to --time=2:00:00, the most that partition short allows");
    }

    @Test
    void aJobWithNoRoomIsReportedOnceAndRestoredIfRoomIsMade() {
        site.run();
        slurm.reservations = "ReservationName=maint Nodes=n[1-2] StartTime="
                + (site.clock.instant().getEpochSecond() + 3630);
        site.after(55, guard);
        site.after(1, guard);
        assertThat(site.audit()).containsExactly("unguarded 1: reservation maint allows no more than --time=1:00:00");
        slurm.reservations = "";
        site.after(1, guard);
        assertThat(slurm.changes).containsExactly("1 TIME=600");
    }

    @Test
    void aChangeThatSlurmDropsIsNotReportedAndIsTriedAgain() {
        site.run();
        slurm.refusesUpdates = true;
        site.after(55, guard);
        assertThat(site.audit()).isEmpty();
        slurm.refusesUpdates = false;
        site.after(1, guard);
        assertThat(site.audit()).singleElement().asString().startsWith("restored 1");
    }

    @Test
    void servicesThatShareAStoreAskAndActOnceBetweenThem() {
        Guard other = site.start("login2");
        site.run();
        site.after(55, guard, other);
        site.after(1, other, guard);
        assertThat(slurm.listings).isEqualTo(2);
        assertThat(slurm.changes).hasSize(1);
        assertThat(site.audit()).hasSize(1);
        assertThat(site.inbox()).startsWith("1 ").hasLineCount(1);
    }

    @Test
    void aRestoreThatACrashCutShortIsStillAudited() {
        site.run();
        slurm.diesAfterNextChange = true;
        assertThatIllegalStateException().isThrownBy(() -> site.after(55, guard));
        site.after(1, site.start("login1"));
        assertThat(slurm.changes).hasSize(1);
        assertThat(site.audit()).singleElement().asString().startsWith("restored 1");
    }

    @Test
    void theLastServiceToStopRestoresEveryJobAtOnce() {
        Guard other = site.start("login2");
        site.submit(Duration.ZERO, true);
        site.run();
        site.after(1, guard, other);
        guard.stop();
        assertThat(slurm.changes).isEmpty();
        other.stop();
        assertThat(slurm.changes).containsExactly("2 TIME=600", "1 TIME=600");
        assertThat(other.promisedTo("ada")).isEqualTo(Guards.NONE);
    }

    @Test
    void turningTheGuardOffRestoresEveryJobAndEndsItsQueries() {
        site.run();
        site.after(1, guard);
        site.config = GuardConfig.OFF;
        site.after(1, guard);
        site.after(1, guard);
        assertThat(slurm.changes).containsExactly("1 TIME=600");
        assertThat(slurm.listings).isEqualTo(2);
    }

    @Test
    void aUserWhoKeepsNeedingItGainsNoMorePlacesInTheQueueUntilTheRescuesAreOld() {
        site.run();
        site.run();
        FakeController.Entry waiting = site.submit(Duration.ZERO, true);
        site.after(55, guard);
        assertThat(guard.promisedTo("ada").time()).isTrue();
        site.after(6, guard);
        assertThat(guard.promisedTo("ada").time()).isFalse();
        assertThat(guard.promisedTo("bob").time()).isTrue();
        assertThat(waiting.minutes).isEqualTo(600);
        assertThat(site.inbox()).contains("jobs that you submit now are not guarded");

        FakeController.Entry later = site.run();
        Guard restarted = site.start("login1");
        site.after(56, restarted);
        assertThat(later.minutes).isEqualTo(60);
        site.after(7 * 24 * 60, restarted);
        assertThat(restarted.promisedTo("ada").time()).isTrue();
    }

    @Test
    void itIsPromisedOnlyWhileItIsKnownToWork() {
        assertThat(guard.promisedTo("ada").time()).isFalse();
        slurm.setup = new Controller.Setup(false, "slurm", true, true);
        site.after(1, guard);
        assertThat(guard.status().time().problem()).contains("is not a Slurm Operator");
        slurm.setup = new Controller.Setup(true, "slurm", true, true);
        site.after(1, guard);
        assertThat(guard.promisedTo("ada").time()).isTrue();
        site.after(2);
        assertThat(guard.promisedTo("ada").time()).isFalse();
        slurm.down = true;
        site.after(1, guard);
        assertThat(guard.status().time().problem()).contains("no controller");
    }

    @Test
    void withTheStoreDownKnownCutsAreStillGuardedButNoMoreArePromised() {
        site.run();
        site.after(1, guard);
        site.store.close();
        site.after(55, guard);
        assertThat(slurm.changes).containsExactly("1 TIME=600");
        assertThat(guard.promisedTo("ada").time()).isFalse();
    }
}
