package sadvise.rule.history;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;
import sadvise.estimate.TestRuns;
import sadvise.history.RunState;
import sadvise.rule.Finding;

class TimeTimeoutTest {
    private static TestRuns timedOut(String limit, int times) {
        return new TestRuns()
                .every(Duration.ofDays(5))
                .time(limit, limit)
                .state(RunState.TIMEOUT)
                .add(times);
    }

    @Test
    void raisesAfterATimeout() {
        Finding finding = Advised.only("time-timeout", Advised.on(timedOut("2:00:00", 1)));
        assertThat(finding.message()).isEqualTo("2:00:00 asked; job 100 timed out at 2:00:00");
        assertThat(Advised.options(finding)).isEqualTo("--time=3:00:00");
    }

    @Test
    void raisesWhenRunsCameClose() {
        assertThat(Advised.options(Advised.only(
                        "time-timeout",
                        Advised.on(new TestRuns().time("1:56:00", "2:00:00").add(2)))))
                .isEqualTo("--time=3:00:00");
    }

    @Test
    void staysWithinThePartition() {
        assertThat(Advised.options(Advised.on(timedOut("3-0", 1)).get(0))).isEqualTo("--time=4-00:00:00");
        assertThat(Advised.on(timedOut("4-0", 1)).get(0).message()).endsWith("the partition allows no more");
    }

    @Test
    void isSilentForAJobThatHung() {
        assertThat(Advised.on(new TestRuns()
                        .cpus(0.001, 1)
                        .time("2:00:00", "2:00:00")
                        .state(RunState.TIMEOUT)
                        .add(1)))
                .isEmpty();
    }

    @Test
    void isSilentForAJobThatRunsToItsLimitOnPurpose() {
        assertThat(Advised.on(timedOut("1-0", 3))).isEmpty();
        assertThat(Advised.on(new TestRuns()
                        .time("11:50:00", "12:00:00")
                        .add(1)
                        .time("15:50:00", "16:00:00")
                        .add(1)))
                .isEmpty();
    }

    @Test
    void aBatchOfTimeoutsIsNotOnPurpose() {
        Advised.only(
                "time-timeout",
                Advised.on(new TestRuns()
                        .together()
                        .time("1-0", "1-0")
                        .state(RunState.TIMEOUT)
                        .add(10)));
    }

    @Test
    void isSilentOnceTheLimitIsRaised() {
        assertThat(Advised.on(timedOut("2:00:00", 1).time("2:00:00", "3:00:00")))
                .isEmpty();
    }
}
