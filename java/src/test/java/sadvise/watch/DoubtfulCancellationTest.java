package sadvise.watch;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import sadvise.query.WatchStatus;

/** Each test starts with a job that has had both warnings, and is five minutes from being cancelled. */
class DoubtfulCancellationTest {
    private WatchedSite site;
    private JobWatcher service;

    @BeforeEach
    void warnTwice(@TempDir Path directory) {
        site = new WatchedSite(directory);
        site.configure("[watch.jobs]\nenabled = true\ncancel_idle_gpus = \"on\"\n");
        service = site.service("a");
        site.start("1", "ada", 1, 1, () -> List.of(idle("batch", 0), idle("0", 90)));
        site.run(120, service);
        assertThat(site.audit()).hasSize(2);
    }

    @AfterEach
    void stop() {
        site.close();
    }

    private String idle(String step, int peak) {
        String memory = ",gres/gpumem=" + (peak > 0 ? 4096 : 0);
        return site.step(step, "g1", 1, 100, memory + ",gres/gpuutil=0", memory + ",gres/gpuutil=" + peak);
    }

    private WatchStatus status() {
        return service.status(WatchStatus.OFF.login());
    }

    private void assertThatTheWarningsStartAgain() {
        site.run(115, service);
        assertThat(site.cancelled).isEmpty();
        assertThat(site.audit()).hasSize(4);
        site.run(30, service);
        assertThat(site.cancelled).containsOnlyKeys("1");
    }

    @Test
    void aNewStepThatUsedTheGpuBetweenTwoSamplesWithdrawsThem() {
        site.rows.put("1", () -> List.of(idle("batch", 0), idle("1", 90)));
        assertThatTheWarningsStartAgain();
    }

    @Test
    void soDoesUseWhileSamplesFailed() {
        site.rows.put("1", List::of);
        site.run(1, service);
        site.rows.put("1", () -> List.of(idle("batch", 0), idle("0", 95)));
        assertThatTheWarningsStartAgain();
    }

    @Test
    void aStepThatUsesNoGpuOnlyStartsTheGraceAgain() {
        site.rows.put("1", () -> List.of(idle("batch", 0), idle("0", 90), idle("1", 0)));
        site.run(30, service);
        assertThat(site.cancelled).isEmpty();
        site.run(10, service);
        assertThat(site.cancelled).containsOnlyKeys("1");
    }

    @Test
    void theyLapseIfNobodyWatchedForLong() {
        site.clock.advance(Duration.ofDays(2));
        service = site.service("a");
        assertThatTheWarningsStartAgain();
    }

    @Test
    void nothingIsCancelledDuringAHold() {
        site.hold = "a reason";
        site.run(200, service);
        assertThat(site.cancelled).isEmpty();
        assertThat(status().jobs().problem()).isEqualTo("a reason");
        site.hold = "";
        site.run(10, service);
        assertThat(site.cancelled).containsOnlyKeys("1");
    }

    @Test
    void theStatusNamesWhatTheClusterRulesOut() {
        assertThat(status().unmeasured()).isEmpty();
        site.gpuNodes.clear();
        site.externSteps = false;
        site.run(6, service);
        assertThat(String.join("; ", status().unmeasured())).contains("no node with a GPU", "PrologFlags=Contain");
    }
}
