package sadvise.rule.history;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import sadvise.cluster.AccountingConfig;
import sadvise.cluster.MemoryPolicy;
import sadvise.estimate.TestRuns;
import sadvise.history.RunState;
import sadvise.job.Caution;
import sadvise.job.Memory;
import sadvise.job.MemoryRequest;
import sadvise.rule.Finding;

class MemOverTest {
    private static TestRuns fiveBriefRuns() {
        return new TestRuns()
                .memory("402M", "10G")
                .time("0:12", "1:00:00")
                .together()
                .add(5);
    }

    @ParameterizedTest
    @EnumSource(Caution.class)
    void cutsARequestOverTenTimesThePeakOfFiveRunsAtEveryCaution(Caution caution) {
        TestRuns runs = fiveBriefRuns();
        Finding finding =
                Advised.only("mem-over", Advised.on(runs.history(), runs.submission(), Advised.CLUSTER, caution));
        assertThat(finding.message()).isEqualTo("10G asked; your last 5 runs peaked at 402M");
        assertThat(Advised.memory(finding)).isBetween(TestRuns.size("500M"), TestRuns.size("8G"));
    }

    @Test
    void moreCautionNeverCutsFurther() {
        TestRuns runs = new TestRuns().memory("3G", "60G").add(8);
        List<Memory> cuts = Stream.of(Caution.values())
                .map(caution -> Advised.memory(Advised.on(runs.history(), runs.submission(), Advised.CLUSTER, caution)
                        .get(0)))
                .toList();
        assertThat(cuts).isSorted();
        assertThat(cuts.get(0)).isLessThan(cuts.get(3));
    }

    @Test
    void comesCloserAsEvidenceGrows() {
        Memory early = Advised.memory(Advised.only(
                "mem-over", Advised.on(new TestRuns().memory("8G", "60G").add(1))));
        Memory late = Advised.memory(Advised.only(
                "mem-over", Advised.on(new TestRuns().memory("8G", "60G").add(30))));
        assertThat(late).isLessThan(early).isGreaterThan(TestRuns.size("8G"));
    }

    @Test
    void aBatchCountsForLessThanAsManySeparateRuns() {
        Memory batch = Advised.memory(
                Advised.on(new TestRuns().memory("8G", "60G").together().add(6)).get(0));
        assertThat(batch)
                .isGreaterThan(Advised.memory(
                        Advised.on(new TestRuns().memory("8G", "60G").add(6)).get(0)));
    }

    @Test
    void keepsTheUsersKindOfOption() {
        TestRuns runs = new TestRuns().memory("2G", "32G").cpus(4, 4).add(10);
        Finding finding = Advised.only(
                "mem-over", Advised.on(runs, runs.request().memory(MemoryRequest.perCpu(TestRuns.size("8G")))));
        assertThat(Advised.options(finding)).startsWith("--mem-per-cpu=");
        assertThat(Advised.memory(finding).times(4)).isBetween(TestRuns.size("2500M"), TestRuns.size("16G"));
    }

    @Test
    void showsTheRunsAndTheRisk() {
        assertThat(Advised.on(fiveBriefRuns()).get(0).basis().steps().get())
                .contains("job 104, completed: used 402M of 10G")
                .last()
                .asString()
                .contains("% chance of being too little");
    }

    @Test
    void saysNothingOfAWellSizedJob() {
        assertThat(Advised.on(new TestRuns().add(20))).isEmpty();
    }

    @Test
    void saysNothingOfAFewIdleMegabytes() {
        assertThat(Advised.on(new TestRuns().memory("20M", "500M").add(20))).isEmpty();
    }

    @Test
    void saysNothingOnWholeNodes() {
        TestRuns runs = new TestRuns().memory("1G", "60G").add(20);
        assertThat(Advised.on(runs, runs.request().exclusive(true))).isEmpty();
    }

    @Test
    void leavesARequestThatWasJustRaised() {
        assertThat(Advised.on(new TestRuns().memory("1G", "10G").add(20).memory("1G", "40G")))
                .isEmpty();
    }

    @Test
    void peaksFromTooFewSamplesAreNoEvidence() {
        AccountingConfig slow =
                new AccountingConfig(true, true, Duration.ofSeconds(30), AccountingConfig.PageCache.NOT_COUNTED, false);
        assertThat(Advised.on(fiveBriefRuns(), Advised.cluster(slow, MemoryPolicy.NONE)))
                .isEmpty();
    }

    @Test
    void earlyFailuresAreNoEvidence() {
        assertThat(Advised.on(new TestRuns()
                        .memory("50M", "60G")
                        .time("2:00", "2:00:00")
                        .state(RunState.FAILED)
                        .add(20)))
                .isEmpty();
    }

    @Test
    void aCancelledRunsPeakIsALowerBound() {
        assertThat(Advised.on(new TestRuns()
                        .memory("1G", "60G")
                        .add(10)
                        .memory("45G", "60G")
                        .state(RunState.CANCELLED)
                        .add(1)))
                .isEmpty();
    }

    @Test
    void theStepsEndAtTheValueForEachCpuAndATypicalNeedIsNotAboveTheLargest() {
        TestRuns runs =
                new TestRuns().memory("167M", "3000M").cpus(2, 2).together().add(8);
        Finding finding = Advised.only(
                "mem-over",
                Advised.on(
                        runs,
                        runs.request().memory(new MemoryRequest(MemoryRequest.Kind.PER_CPU, TestRuns.size("1500M")))));
        assertThat(finding.basis().steps().get())
                .contains("the largest need is 167M, and a typical one 167M")
                .last()
                .asString()
                .contains(Advised.options(finding));
    }

    @Test
    void fiveRunsFarUnderTheRequestEarnACutEvenForAUserWhoseOtherJobsFit() {
        TestRuns runs = new TestRuns()
                .named("snug")
                .memory("400M", "600M")
                .add(40)
                .named("brief")
                .memory("160M", "2G")
                .together()
                .add(5);
        assertThat(Advised.options(Advised.only("mem-over", Advised.on(runs)))).isEqualTo("--mem=1G");
    }

    @Test
    void oneRunAtAThirdOfTheRequestIsTooLittleToCutOn() {
        assertThat(Advised.on(new TestRuns().memory("20G", "60G").add(1))).isEmpty();
    }
}
