package sadvise.rule.history;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import sadvise.estimate.TestRuns;
import sadvise.history.RunState;
import sadvise.rule.Finding;

class MemOomTest {
    private static TestRuns killedAt(String limit) {
        return new TestRuns()
                .memory("20M", limit)
                .time("0:02", "10:00")
                .state(RunState.OUT_OF_MEMORY)
                .add(1);
    }

    @Test
    void doublesAfterOneKillWithinSeconds() {
        Finding finding = Advised.only("mem-oom", Advised.on(killedAt("100M")));
        assertThat(finding.message()).isEqualTo("100M asked; job 100 was killed for memory at 100M");
        assertThat(Advised.options(finding)).isEqualTo("--mem=200M");
    }

    @Test
    void doublesTheLimitThatKilledWhenLessIsAsked() {
        assertThat(Advised.options(Advised.on(killedAt("8G").memory("1G", "4G")).get(0)))
                .isEqualTo("--mem=16G");
    }

    @Test
    void goesAboveAPeakThatOvershotTheLimit() {
        assertThat(Advised.options(Advised.on(new TestRuns()
                                .memory("257M", "100M")
                                .state(RunState.OUT_OF_MEMORY)
                                .add(1))
                        .get(0)))
                .isEqualTo("--mem=350M");
    }

    @Test
    void fitsTheRaiseToATier() {
        assertThat(Advised.options(Advised.on(killedAt("32G")).get(0))).isEqualTo("--mem=62G");
    }

    @Test
    void staysWithinTheLargestNode() {
        assertThat(Advised.options(Advised.on(killedAt("100G")).get(0))).isEqualTo("--mem=123G");
    }

    @Test
    void saysWhenNoNodeHasMore() {
        Finding finding = Advised.only("mem-oom", Advised.on(killedAt("123G")));
        assertThat(finding.message()).endsWith("no node on offer has more");
        assertThat(finding.suggest()).isEmpty();
    }

    @Test
    void isSilentOnceTheRequestIsRaised() {
        assertThat(Advised.on(killedAt("8G").memory("1G", "12G"))).isEmpty();
    }

    @Test
    void isSilentAfterALaterSuccess() {
        assertThat(Advised.on(killedAt("8G")
                        .state(RunState.COMPLETED)
                        .memory("6G", "8G")
                        .time("7:00", "10:00")
                        .add(1)))
                .isEmpty();
    }

    @Test
    void isSilentOnceALaterRunWentOnFarLongerAndTimedOut() {
        TestRuns runs = killedAt("32G")
                .state(RunState.TIMEOUT)
                .memory("6G", "8G")
                .time("10:00", "10:00")
                .add(1);
        assertThat(Advised.on(runs)).extracting(Finding::rule).containsExactly("time-timeout");
    }

    @Test
    void aTimeoutWithMoreMemoryDoesNotClearTheRequestThatDied() {
        TestRuns runs = killedAt("8G")
                .state(RunState.TIMEOUT)
                .memory("12G", "16G")
                .time("10:00", "10:00")
                .add(1);
        assertThat(Advised.on(runs.memory("6G", "8G")))
                .extracting(Finding::rule)
                .contains("mem-oom");
    }

    @Test
    void aTimeoutBeforeThePointOfTheKillSaysNothingOfMemory() {
        TestRuns runs = new TestRuns()
                .memory("8G", "8G")
                .time("9:00", "10:00")
                .state(RunState.OUT_OF_MEMORY)
                .add(1);
        runs.state(RunState.TIMEOUT).memory("6G", "8G").time("5:00", "5:00").add(1);
        assertThat(Advised.on(runs)).extracting(Finding::rule).contains("mem-oom");
    }

    @Test
    void anotherJobsKillSaysNothing() {
        assertThat(Advised.on(killedAt("8G").named("plot"))).isEmpty();
    }
}
