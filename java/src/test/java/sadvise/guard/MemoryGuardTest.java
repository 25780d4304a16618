package sadvise.guard;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import sadvise.history.RecordedCut;
import sadvise.job.InputException;
import sadvise.lab.Shell;
import sadvise.scheduler.slurm.control.Ceiling;

/** 8000M were cut to 1000M. */
class MemoryGuardTest {
    private GuardedSite site;
    private FakeController slurm;
    private Guard guard;

    @BeforeEach
    void adviseACut(@TempDir Path directory) {
        site = new GuardedSite(directory);
        slurm = site.slurm;
        guard = site.start("controller");
        site.advise(RecordedCut.Kind.MEM, 8000, 1000);
    }

    @AfterEach
    void close() {
        site.close();
    }

    /** Does as the epilog does. */
    private void fail(FakeController.Entry job, boolean forMemory) {
        job.state = "COMPLETING";
        job.killedForMemory = forMemory;
        Shell.await("the guard has dealt with the job", () -> !isAskedToWait(job));
    }

    private boolean isAskedToWait(FakeController.Entry job) {
        try {
            return guard.jobEnded("slurm", job.user, job.id, true);
        } catch (InputException e) {
            throw new AssertionError(e);
        }
    }

    @Test
    void aJobThatTheCutKillsIsRequeuedWithItsEarlierRequestAndRescuedWhenItCompletes() {
        FakeController.Entry job = site.run();
        fail(job, true);
        assertThat(slurm.changes).containsExactly("requeue 1", "1 MEM=8000");
        slurm.start(job).state = "COMPLETED";
        site.after(5, guard);
        assertThat(site.audit())
                .containsExactly(
                        "requeued 1: --mem=1000M raised to --mem=8000M", "rescued 1: completed with --mem=8000M");
    }

    @Test
    void aJobIsRequeuedOnlyOnceEvenIfItsUserLowersItAgain() {
        FakeController.Entry job = site.run();
        fail(job, true);
        job.mib = 1000;
        fail(slurm.start(job), true);
        assertThat(job.restarts).isOne();
    }

    @Test
    void otherFailuresOtherAmountsAndNoRequeueJobsAreLeftAlone() {
        fail(site.run(), false);
        FakeController.Entry ownAmount = site.run();
        ownAmount.mib = 900;
        fail(ownAmount, true);
        FakeController.Entry forbidden = site.run();
        forbidden.requeueable = false;
        fail(forbidden, true);
        assertThat(slurm.changes).isEmpty();
    }

    @Test
    void aJobThatTheHookRuledOutOrNeverSawIsLeftAloneAndThoseAroundItAreNot() {
        FakeController.Entry before = site.run();
        site.after(10);
        FakeController.Entry awaited = slurm.start(site.submit(Duration.ZERO, false));
        site.after(10);
        FakeController.Entry after = site.run();
        site.after(10);
        FakeController.Entry unseen = slurm.start(slurm.submit());
        List.of(before, awaited, after, unseen).forEach(job -> fail(job, true));
        assertThat(slurm.changes).containsExactly("requeue 1", "1 MEM=8000", "requeue 3", "3 MEM=8000");
    }

    @Test
    void theEpilogWaitsUntilAccountingShowsHowTheJobEnded() {
        FakeController.Entry job = site.run();
        job.state = "COMPLETING";
        assertThat(isAskedToWait(job)).isTrue();
        fail(job, true);
        assertThat(job.mib).isEqualTo(8000);
    }

    @Test
    void limitsBoundTheMemoryAndAJobThatCouldGetNoMoreIsNotRunAgain() {
        FakeController.Entry job = site.run();
        job.partition = "short";
        fail(job, true);
        site.siteLimit = new Ceiling(1000, "the site's limit \"course\"");
        fail(site.run(), true);
        assertThat(slurm.changes).containsExactly("requeue 1", "1 MEM=1500");
        assertThat(site.inbox()).contains("cannot give job 2 (align) its earlier request back");
    }

    @Test
    void aRequeuedJobThatIsMovedToWhereLessIsAllowedIsLowered() {
        FakeController.Entry job = site.run();
        fail(job, true);
        job.partition = "short";
        site.after(1, guard);
        assertThat(job.mib).isEqualTo(1500);
    }

    @Test
    void aRequeueThatACrashCutShortIsFinishedByTheNextRound() {
        slurm.diesAfterNextChange = true;
        fail(site.run(), true);
        assertThat(slurm.changes).containsExactly("requeue 1");
        site.after(1, site.start("login1"));
        assertThat(slurm.changes).containsExactly("requeue 1", "1 MEM=8000");
    }

    @Test
    void itIsPromisedOnEveryNodeOnlyWhileTheEpilogReachesARunningService() throws InputException {
        Guard login = site.start("login1");
        site.after(1, guard, login);
        assertThat(login.status().memory().problem()).contains("sadvise-epilog has reported no job");
        assertThatThrownBy(() -> guard.jobEnded("ada", "ada", "1", false)).hasMessageContaining("only the controller");
        guard.jobEnded("slurm", "ada", "1", false);
        site.after(1, login);
        assertThat(login.promisedTo("ada").memory()).isTrue();
        site.after(2, login);
        assertThat(login.promisedTo("ada").memory()).isFalse();
        Guard restarted = site.start("controller");
        site.after(1, restarted, login);
        assertThat(login.promisedTo("ada").memory()).isTrue();
        site.after(24 * 60, restarted, login);
        assertThat(login.promisedTo("ada").memory()).isFalse();
    }
}
