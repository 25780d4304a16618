package sadvise.rule.history;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;
import sadvise.estimate.Runs;
import sadvise.job.TimeLimit;
import sadvise.rule.Finding;

class TimeOverTest {
    @Test
    void cutsALimitFarAboveTheLongestRun() {
        Finding finding = Advised.only(
                "time-over", Advised.on(new Runs().time("1:52:10", "1-0").add(14)));
        assertThat(finding.message()).isEqualTo("1-00:00:00 asked; your last 10 runs took up to 1:52:10");
        assertThat(Advised.time(finding)).isBetween(Runs.length("2:20:00"), Runs.length("4:00:00"));
    }

    @Test
    void judgesTheDefaultLimit() {
        Runs runs = new Runs().time("20:00", "12:00:00").add(6);
        assertThat(Advised.only("time-over", Advised.on(runs, runs.request().time(null)))
                        .message())
                .startsWith("12:00:00 by default");
    }

    @Test
    void saysNothingOfAJobOfSecondsUnderADefaultOrModestLimit() {
        Runs byDefault = new Runs().time("0:12", "12:00:00").add(6);
        assertThat(Advised.on(byDefault, byDefault.request().time(null))).isEmpty();
        assertThat(Advised.on(new Runs().time("0:12", "1:00:00").cpus(8, 8).add(6)))
                .isEmpty();
    }

    @Test
    void staysAboveTheUsersMinimum() {
        Runs runs = new Runs().time("20:00", "1-0").add(6);
        assertThat(Advised.on(runs, runs.request().timeMin(TimeLimit.ofMinutes(1200))))
                .isEmpty();
    }

    @Test
    void allowsForRunsThatHadMoreCpus() {
        Runs runs = new Runs().time("1:00:00", "1-0").cpus(16, 16).add(8).cpus(4, 4);
        assertThat(Advised.time(Advised.only("time-over", Advised.on(runs)))).isGreaterThan(Duration.ofHours(4));
    }
}
