package sadvise.rule.history;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import sadvise.cluster.AccountingConfig;
import sadvise.cluster.AccountingConfig.PageCache;
import sadvise.cluster.MemoryPolicy;
import sadvise.estimate.TestRuns;
import sadvise.job.Memory;
import sadvise.rule.Finding;

class GrowingInputsTest {
    private static final String LOAD = "load \"$1\"";

    private final SubmittedRuns user = new SubmittedRuns();

    private void run(int count, String input, String peak, String asked) {
        user.input = TestRuns.size(input);
        user.runs.memory(peak, asked);
        user.run(count, LOAD, "job.sh", "data");
    }

    private List<Finding> adviceFor(String input) {
        user.input = TestRuns.size(input);
        return user.advice(LOAD, "job.sh", "data");
    }

    @Test
    void anInputThatOutgrowsRunsOfOneSizeIsWarnedOfAfterFixHasCutTheRequest() {
        user.runs.time("1:00", "1:00:00");
        run(5, "10M", "300M", "4G");
        user.runs.memory("300M", "450M");
        assertThat(adviceFor("10M")).isEmpty();
        Finding before = Advised.only("mem-near-limit", adviceFor("80M"));
        assertThat(before.message())
                .isEqualTo("450M asked; its input has grown from 10M to 80M, and at that rate it needs "
                        + TestRuns.size("2400M"));
        assertThat(Advised.memory(before)).isBetween(TestRuns.size("3000M"), TestRuns.size("4G"));
        run(3, "10M", "300M", "450M");
        assertThat(Advised.only("mem-near-limit", adviceFor("80M")).suggest()).isEqualTo(before.suggest());
    }

    @ParameterizedTest
    @CsvSource({"COUNTED,10G,0,false", "COUNTED,100M,10G,false", "COUNTED,100M,100M,true", "NOT_COUNTED,10G,10G,true"})
    void pageCacheThatGrowsWithTheInputRaisesNothing(PageCache cache, String input, String moved, boolean raised) {
        user.cluster = Advised.cluster(
                new AccountingConfig(true, true, Duration.ofSeconds(1), cache, false), MemoryPolicy.NONE);
        user.runs.time("1:00", "1:00:00").disk(moved);
        run(5, input, "3500M", "4G");
        assertThat(adviceFor(TestRuns.size(input).times(3).mib() + "M"))
                .extracting(Finding::rule)
                .isEqualTo(raised ? List.of("mem-near-limit") : List.of());
    }

    @Test
    void timeIsRaisedToo() {
        run(3, "1G", "100M", "1G");
        assertThat(Advised.only("time-timeout", adviceFor("3G")).message()).endsWith("it needs 4:00:00");
    }

    @Test
    void aLargerInputThatTheRequestHoldsGetsNeitherCutNorRaise() {
        user.runs.time("1:00", "1:00:00");
        run(5, "10M", "300M", "4G");
        assertThat(adviceFor("11M")).extracting(Finding::rule).containsExactly("mem-over");
        assertThat(adviceFor("14M")).isEmpty();
        assertThat(adviceFor("80M")).isEmpty();
    }

    @Test
    void needThatHasNotFollowedInputIsNotRaised() {
        run(2, "10M", "300M", "450M");
        run(2, "100M", "300M", "450M");
        assertThat(adviceFor("8G")).isEmpty();
    }

    @Test
    void anArrayOnMoreDataGetsNoCut() {
        user.runs.array("7");
        run(5, "10M", "300M", "60G");
        assertThat(adviceFor("10M")).extracting(Finding::rule).containsExactly("mem-over");
        assertThat(adviceFor("80M")).isEmpty();
    }

    @Test
    void aTaskWithALargerFileThanThePilotsGetsNoCut() {
        String load = "load s$SLURM_ARRAY_TASK_ID.fq";
        user.runs.array("7").memory("300M", "60G");
        user.input = TestRuns.size("10M");
        user.sizes.put("/work/s9.fq", TestRuns.size("30M").bytes());
        user.run(5, load, "--array=1-4", "job.sh");
        assertThat(user.rules(load, "--array=1-8", "job.sh")).containsExactly("mem-over");
        assertThat(user.rules(load, "--array=9", "job.sh")).isEmpty();
    }

    @Test
    void aSmallInputThatHasMoreThanDoubledGetsNoCut() {
        user.input = Memory.ofKib(30);
        user.run(5, LOAD, "job.sh", "data");
        user.input = Memory.ofKib(50);
        assertThat(user.rules(LOAD, "job.sh", "data")).containsExactly("mem-over");
        user.input = Memory.ofKib(900);
        assertThat(user.rules(LOAD, "job.sh", "data")).isEmpty();
    }

    @Test
    void anInputThatAnEarlierJobMayReplaceGetsNoCut() {
        run(5, "10M", "300M", "60G");
        assertThat(user.rules(LOAD, "-d", "afterok:7", "job.sh", "data")).isEmpty();
        assertThat(user.rules(LOAD, "-d", "singleton", "job.sh", "data")).containsExactly("mem-over");
    }

    @Test
    void anInputThatCouldNotBeSizedGetsNoCut() {
        user.runs.cpus(0.9, 16);
        run(5, "10M", "300M", "60G");
        assertThat(adviceFor("10M")).extracting(Finding::rule).contains("mem-over", "cpu-idle");
        user.inputComplete = false;
        assertThat(adviceFor("10M")).isEmpty();
    }

    @Test
    void anInputThatAnEarlierJobHasYetToWriteGetsNoCut() {
        run(5, "10M", "300M", "60G");
        user.input = null;
        assertThat(user.rules(LOAD, "--dependency=afterok:7", "job.sh", "next.dat"))
                .isEmpty();
    }
}
