package sadvise.watch;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import sadvise.notify.MessagePart;
import sadvise.notify.MessagePart.IdleJob;
import sadvise.query.WatchStatus;
import sadvise.scheduler.slurm.control.JobMonitor.GpuNode;

class IdleGpusTest {
    private static final String ON = "[watch.jobs]\nenabled = true\n";
    private static final String CANCEL = ON + "cancel_idle_gpus = \"on\"\n";
    private static final List<String> WARNED_TWICE_AND_CANCELLED =
            List.of("ALERTED idle-gpus 1", "ALERTED idle-gpus 1", "CANCELLED idle-gpus 1");

    private WatchedSite site;
    private JobWatcher service;

    @BeforeEach
    void start(@TempDir Path directory) {
        site = new WatchedSite(directory);
        site.configure(CANCEL);
        service = site.service("a");
    }

    @AfterEach
    void stop() {
        site.close();
    }

    private Supplier<List<String>> gpu(int percent, int peak, int bytes) {
        return () -> List.of(site.step(
                "batch",
                "g1",
                1,
                100,
                ",gres/gpumem=" + bytes + ",gres/gpuutil=" + percent,
                ",gres/gpumem=" + bytes + ",gres/gpuutil=" + peak));
    }

    private void startIdle(String id, String user) {
        site.start(id, user, 1, 1, gpu(0, 90, 4096));
    }

    private String problem() {
        return service.status(WatchStatus.OFF.login()).jobs().problem();
    }

    @Test
    void nothingIsAskedUnlessTheSiteTurnsItOn() {
        site.configure("");
        startIdle("1", "ada");
        site.run(200, service);
        assertThat(site.asked).isEmpty();
        assertThat(service.status(WatchStatus.OFF.login())).isEqualTo(WatchStatus.OFF);
    }

    @Test
    void anIdleJobIsWarnedTwiceAndCancelledNoSoonerThanAnnounced() {
        Instant started = site.clock.instant();
        startIdle("1", "ada");
        site.run(200, service);
        long at = started.plus(Duration.ofMinutes(125)).getEpochSecond();
        assertThat(site.inbox("ada"))
                .containsExactly(
                        new IdleJob("1", "train", IdleJob.What.GPUS, 1, 1, 60, 1, at),
                        new IdleJob("1", "train", IdleJob.What.GPUS, 1, 1, 90, 2, at),
                        new MessagePart.IdleJobCancelled("1", "train"))
                .allMatch(MessagePart::isUrgent);
        assertThat(site.cancelled.get("1").getEpochSecond()).isEqualTo(at);
        assertThat(site.audit()).isEqualTo(WARNED_TWICE_AND_CANCELLED);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                ON,
                CANCEL + "exempt.users = [\"ada\"]",
                CANCEL + "exempt.groups = [\"physics\"]",
                CANCEL + "exempt.accounts = [\"LAB\"]",
                CANCEL + "exempt.partitions = [\"gpu\"]",
                CANCEL + "exempt.qos = [\"normal\"]"
            })
    void byDefaultOrWhenExemptTheOwnerIsToldOnceAndNothingFollows(String config) {
        site.configure(config);
        startIdle("1", "ada");
        site.run(300, service);
        assertThat(site.inbox("ada")).containsExactly(new IdleJob("1", "train", IdleJob.What.GPUS, 1, 1, 60, 0, 0));
        assertThat(site.cancelled).isEmpty();
    }

    @Test
    void aUserWhoseGroupsAreUnknownCountsAsExempt() {
        site.configure(CANCEL + "exempt.groups = [\"physics\"]");
        startIdle("1", "bob");
        startIdle("2", "unknown");
        site.run(200, service);
        assertThat(site.cancelled).containsOnlyKeys("1");
    }

    @Test
    void aDryRunIsOnlyAuditedAndItsWarningsDoNotCountLater() {
        site.configure(ON + "cancel_idle_gpus = \"dry-run\"");
        startIdle("1", "ada");
        site.run(200, service);
        assertThat(site.audit()).containsExactly("ALERTED idle-gpus 1", "SIMULATED idle-gpus 1");
        assertThat(site.inbox("ada")).singleElement().extracting("warning").isEqualTo(0);
        site.configure(CANCEL);
        site.run(60, service);
        assertThat(site.cancelled).isEmpty();
        site.run(30, service);
        assertThat(site.audit()).endsWith(WARNED_TWICE_AND_CANCELLED.toArray(String[]::new));
    }

    @ParameterizedTest
    @CsvSource({"5, 90, 4096", "0, 95, 4096", "0, 90, 8192"})
    void anySignOfUseWithdrawsBothWarnings(int percent, int peak, int bytes) {
        startIdle("1", "ada");
        site.run(120, service);
        assertThat(site.audit()).hasSize(2);
        site.rows.put("1", gpu(percent, peak, bytes));
        site.run(1, service);
        site.rows.put("1", gpu(0, peak, bytes));
        site.run(120, service);
        assertThat(site.audit()).hasSize(4);
        assertThat(site.cancelled).isEmpty();
    }

    @Test
    void aJobThatStopsAnsweringIsNotCancelled() {
        startIdle("1", "ada");
        site.run(124, service);
        site.rows.put("1", List::of);
        site.run(200, service);
        site.rows.put("1", gpu(0, 90, 4096));
        site.run(30, service);
        assertThat(site.cancelled).isEmpty();
    }

    @Test
    void zeroCountsOnlyOnANodeThatHasShownUse() {
        site.start("1", "ada", 1, 1, gpu(0, 0, 0));
        site.run(300, service);
        assertThat(site.audit()).isEmpty();
        site.start("2", "bob", 1, 1, gpu(80, 90, 4096));
        site.run(200, service);
        assertThat(site.audit()).isEqualTo(WARNED_TWICE_AND_CANCELLED);
    }

    @ParameterizedTest(name = "{5}")
    @CsvSource({
        "241100, false, 1, 0, 0, MIG instances beside whole GPUs",
        "241100, true, 1, 0, 4096, GPU memory but never any use",
        "231100, true, 1, 0, 0, a release that reads only the last GPU",
        "231100, true, 2, 90, 4096, the same with two GPUs",
        "230205, true, 1, 90, 4096, a release with wrong totals"
    })
    void aZeroThatMayMeanNotMeasuredIsLeftAlone(
            int release, boolean oneType, int gpus, int peak, int bytes, String why) {
        site.gpuNodes.put("g1", new GpuNode(release, oneType));
        site.start("1", "ada", 1, gpus, gpu(0, peak, bytes));
        site.start("2", "bob", 1, 1, gpu(80, 90, 4096));
        site.run(300, service);
        assertThat(site.audit()).as(why).isEmpty();
    }

    @Test
    void soAreGpusWithoutFiguresAndThoseOfANodeWithoutAStep() {
        site.start("1", "ada", 1, 1, () -> List.of(site.step("batch", "g1", 0, 100, "", "")));
        site.start("2", "ada", 2, 2, gpu(0, 90, 4096));
        site.run(300, service);
        assertThat(site.audit()).isEmpty();
    }

    @Test
    void aWorkingJobWhoseReadingsMayHaveStoppedIsCancelledOnlyOnceItsNodeShowsUseAgain() {
        site.start("1", "ada", 1, 1, gpu(80, 90, 4096));
        site.run(10, service);
        site.rows.put("1", gpu(0, 90, 0));
        site.run(600, service);
        assertThat(site.inbox("ada")).singleElement().extracting("warning").isEqualTo(0);
        assertThat(site.cancelled).isEmpty();
        site.start("2", "bob", 1, 1, gpu(80, 90, 4096));
        site.run(200, service);
        assertThat(site.cancelled).containsOnlyKeys("1");
    }

    @Test
    void aJobThatDoesNothingAtAllNeedsNoSuchProof() {
        String none = ",gres/gpumem=0,gres/gpuutil=";
        site.start("1", "ada", 1, 1, () -> List.of(site.step("batch", "g1", 0, 100, none + 0, none + 90)));
        site.run(200, service);
        assertThat(site.audit()).isEqualTo(WARNED_TWICE_AND_CANCELLED);
    }

    @Test
    void warningsSurviveARestartAndTheGraceStartsAgain() {
        startIdle("1", "ada");
        site.run(124, service);
        JobWatcher restarted = site.service("a");
        site.run(30, restarted);
        assertThat(site.cancelled).isEmpty();
        site.run(2, restarted);
        assertThat(site.audit()).isEqualTo(WARNED_TWICE_AND_CANCELLED);
    }

    @Test
    void aSecondLoginNodeAsksNothingUntilItTakesOverAndRepeatsNothing() {
        JobWatcher second = site.service("b");
        startIdle("1", "ada");
        site.run(70, service, second);
        assertThat(site.asked).hasSize(66);
        site.run(100, second);
        assertThat(site.audit()).isEqualTo(WARNED_TWICE_AND_CANCELLED);
    }

    @Test
    void twoServicesThatBothThinkItTheirTurnStillWarnOnce() {
        JobWatcher twin = site.service("a");
        startIdle("1", "ada");
        site.run(200, service, twin);
        assertThat(site.audit()).isEqualTo(WARNED_TWICE_AND_CANCELLED);
    }

    @Test
    void aWarningThatCouldNotBeStoredDoesNotCount() {
        startIdle("1", "ada");
        site.run(70, service);
        site.execute("CREATE TRIGGER full BEFORE INSERT ON inbox BEGIN SELECT RAISE(FAIL, 'disk full'); END");
        site.run(25, service);
        assertThat(problem()).contains("disk full");
        site.run(300, service);
        assertThat(site.audit()).hasSize(1);
        assertThat(site.cancelled).isEmpty();
        site.execute("DROP TRIGGER full");
        site.run(100, service);
        assertThat(site.audit()).isEqualTo(WARNED_TWICE_AND_CANCELLED);
    }

    @Test
    void aCancellationIsReportedOnlyIfItHappenedEvenAfterACrash() {
        startIdle("1", "ada");
        site.run(125, service);
        assertThat(site.cancelled).containsKey("1");
        site.scancelFails = true;
        startIdle("2", "ada");
        JobWatcher restarted = site.service("a");
        site.run(140, restarted);
        site.jobs.remove("2");
        site.run(2, restarted);
        assertThat(site.audit())
                .filteredOn(entry -> entry.startsWith("CANCELLED"))
                .containsExactly("CANCELLED idle-gpus 1");
    }

    @Test
    void aRequeuedJobStartsWithNoWarnings() {
        startIdle("1", "ada");
        site.run(120, service);
        startIdle("1", "ada");
        site.run(120, service);
        assertThat(site.cancelled).isEmpty();
    }

    @Test
    void cancellationsAreLimitedAndAnArrayHasOneEntryForEachStage() {
        site.configure(CANCEL + "max_cancels_per_hour = 2");
        for (int task = 1; task <= 5; task++) {
            site.start("1" + task, "9_" + task, "ada", 1, 1, true, gpu(0, 90, 4096));
        }
        site.run(180, service);
        assertThat(site.cancelled).hasSize(2);
        site.run(10, service);
        assertThat(site.cancelled).hasSize(4);
        assertThat(site.inbox("ada")).hasSize(3);
    }

    @Test
    void withoutTheRightToCancelNoneIsAnnounced() {
        site.operator = false;
        startIdle("1", "ada");
        site.run(200, service);
        assertThat(problem()).contains("is not a Slurm Operator");
        assertThat(site.inbox("ada")).singleElement().extracting("warning").isEqualTo(0);
    }

    @Test
    void sstatUnderTheWrongAccountIsNamed() {
        site.sstatAccount = "sadvise";
        site.run(1, service);
        assertThat(problem()).contains("runs as sadvise", "User=slurm");
    }

    @Test
    void aWarningIsShownAtOneSubmissionOnAnyLoginNodeAndOnlyTheLatest() {
        startIdle("1", "ada");
        site.run(100, service);
        UnshownWarnings here = new UnshownWarnings(site.store, site.clock);
        UnshownWarnings there = new UnshownWarnings(site.store, site.clock);
        here.refresh();
        assertThat(here.of("bob").message()).isEmpty();
        assertThat(here.of("ada").message())
                .singleElement()
                .extracting("warning")
                .isEqualTo(2);
        UnshownWarnings.Pending shown = here.of("ada");
        here.markShown(shown);
        assertThat(here.of("ada").message()).isEmpty();
        there.refresh();
        assertThat(there.of("ada").message()).isEmpty();

        here.markUnshown(shown);
        there.refresh();
        assertThat(there.of("ada")).isEqualTo(shown);
    }
}
