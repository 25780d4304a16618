package sadvise.rule.history;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import sadvise.estimate.TestRuns;
import sadvise.rule.Finding;

class ScalingLimitTest {
    /** Busy-waiting ranks keep every CPU busy, so only the times show the limit. */
    private static TestRuns took(String on8, String on16, String on32) {
        return new TestRuns()
                .cpus(8, 8)
                .time(on8, "2:00:00")
                .add(1)
                .cpus(16, 16)
                .time(on16, "2:00:00")
                .add(1)
                .cpus(32, 32)
                .time(on32, "2:00:00")
                .add(1);
    }

    @Test
    void suggestsTheKnee() {
        Finding finding = Advised.only("scaling-limit", Advised.on(took("1:45:00", "1:05:00", "1:02:00")));
        assertThat(finding.message()).isEqualTo("32 asked; it took 1:05:00 on 16 CPUs, and 1:02:00 on 32");
        assertThat(Advised.options(finding)).isEqualTo("--cpus-per-task=16");
    }

    @Test
    void isSilentWhileTheJobStillGains() {
        assertThat(Advised.on(took("4:00:00", "2:00:00", "1:02:00"))).isEmpty();
    }

    @Test
    void isSilentWhenMoreCpusCameWithMoreWork() {
        assertThat(Advised.on(took("20:00", "40:00", "1:20:00"))).isEmpty();
    }

    @Test
    void isSilentAtTheKnee() {
        assertThat(Advised.on(took("1:45:00", "1:05:00", "1:02:00").cpus(16, 16)))
                .isEmpty();
    }
}
