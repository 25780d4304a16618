package sadvise.rule.history;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import sadvise.estimate.TestRuns;
import sadvise.estimate.UserHistory;
import sadvise.history.RunState;
import sadvise.job.Caution;
import sadvise.job.TimeLimit;
import sadvise.rule.Finding;

class TimeOverTest {
    @Test
    void cutsALimitFarAboveTheLongestRun() {
        Finding finding = Advised.only(
                "time-over", Advised.on(new TestRuns().time("1:52:10", "1-0").add(14)));
        assertThat(finding.message()).isEqualTo("1-00:00:00 asked; your last 10 runs took up to 1:52:10");
        assertThat(Advised.time(finding)).isBetween(TestRuns.length("2:20:00"), TestRuns.length("4:00:00"));
    }

    @Test
    void aCutLeavesRoomForTheSignalBeforeTheLimit() {
        TestRuns runs = new TestRuns().time("1:00:00", "1-0").add(14);
        Finding finding =
                Advised.only("time-over", Advised.on(runs, runs.request().signalLead(Duration.ofHours(10))));
        assertThat(Advised.time(finding)).isBetween(TestRuns.length("11:15:00"), TestRuns.length("14:00:00"));
    }

    @Test
    void runsOfAFewSecondsAreNotSaidToHaveTakenLonger() {
        assertThat(Advised.only(
                                "time-over",
                                Advised.on(new TestRuns().time("0:02", "1-0").add(14)))
                        .message())
                .endsWith("your last 10 runs took at most 0:00:10");
    }

    @Test
    void theTimeOfARunningJobIsNotGivenAsThatOfAnEndedOne() {
        TestRuns runs = new TestRuns()
                .time("1:00", "4-0")
                .add(14)
                .state(RunState.RUNNING)
                .add(1);
        assertThat(Advised.only("time-over", Advised.on(runs)).message())
                .contains("your longest run is still going, after ")
                .doesNotContain("took");
    }

    @Test
    void norIsATimeThatWasScaledToFewerCpus() {
        TestRuns runs = new TestRuns().time("1:00:00", "2-0").cpus(8, 8).add(14).cpus(4, 4);
        assertThat(Advised.only("time-over", Advised.on(runs)).message())
                .endsWith("on these CPUs and nodes, your last 10 runs point to 2:00:00");
    }

    @Test
    void judgesTheDefaultLimit() {
        TestRuns runs = new TestRuns().time("20:00", "12:00:00").add(6);
        assertThat(Advised.only("time-over", Advised.on(runs, runs.request().time(null)))
                        .message())
                .startsWith("12:00:00 by default");
    }

    @Test
    void saysNothingOfAJobOfSecondsUnderADefaultOrModestLimit() {
        TestRuns byDefault = new TestRuns().time("0:12", "12:00:00").add(6);
        assertThat(Advised.on(byDefault, byDefault.request().time(null))).isEmpty();
        assertThat(Advised.on(new TestRuns().time("0:12", "1:00:00").cpus(8, 8).add(6)))
                .isEmpty();
    }

    @Test
    void staysAboveTheUsersMinimum() {
        TestRuns runs = new TestRuns().time("20:00", "1-0").add(6);
        assertThat(Advised.on(runs, runs.request().timeMin(TimeLimit.ofMinutes(1200))))
                .isEmpty();
    }

    @Test
    void allowsForRunsThatHadMoreCpus() {
        TestRuns runs =
                new TestRuns().time("1:00:00", "1-0").cpus(16, 16).add(8).cpus(4, 4);
        assertThat(Advised.time(Advised.only("time-over", Advised.on(runs)))).isGreaterThan(Duration.ofHours(4));
    }

    @Test
    void addsUpTheAttemptsOfARequeuedJobInWhateverOrderTheyAreReported() {
        TestRuns runs = new TestRuns()
                .attemptsOf("7")
                .state(RunState.REQUEUED)
                .time("3:00:00", "14-0")
                .add(3)
                .state(RunState.COMPLETED)
                .time("20:00", "14-0")
                .add(1);
        UserHistory backwards = new UserHistory(TestRuns.SAMPLED);
        for (int i = 3; i >= 0; i--) {
            backwards.add(runs.all().get(i));
        }
        for (UserHistory known : List.of(runs.history(), backwards)) {
            Finding finding =
                    Advised.only("time-over", Advised.on(known, runs.submission(), Advised.CLUSTER, Caution.NORMAL));
            assertThat(finding.message()).endsWith("your last run took 9:20:00");
            assertThat(Advised.time(finding)).isGreaterThan(TestRuns.length("9:20:00"));
            assertThat(finding.basis().steps().get())
                    .anyMatch(step -> step.endsWith("after 9:00:00 in earlier attempts"));
        }
    }

    @Test
    void doesNotAddUpJobsThatOnlyShareAnId() {
        TestRuns runs = new TestRuns().attemptsOf("7").time("1:00:00", "2-0").add(4);
        assertThat(Advised.only("time-over", Advised.on(runs)).message()).endsWith("took up to 1:00:00");
    }
}
