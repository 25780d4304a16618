package sadvise.rule.history;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import sadvise.estimate.TestRuns;
import sadvise.history.RunState;
import sadvise.job.ArrayRequest;
import sadvise.rule.Finding;
import sadvise.rule.FindingTopic;

class ArraySplitTest {
    private static List<Finding> again(TestRuns runs, int tasks) {
        return Advised.on(runs, runs.request().array(new ArrayRequest("1-" + tasks, tasks, null)));
    }

    @Test
    void sizesForTheTailAndNamesTheFewTasksThatNeedFarMore() {
        TestRuns runs = new TestRuns()
                .array("70")
                .memory("2G", "120G")
                .add(6)
                .memory("20G", "120G")
                .add(2)
                .memory("2G", "120G")
                .add(492);
        List<Finding> findings = again(runs, 500);
        assertThat(Advised.memory(findings.get(0))).isGreaterThanOrEqualTo(TestRuns.size("25G"));
        assertThat(findings.get(1).message())
                .isEqualTo(
                        "tasks 7-8 of array 70 needed up to 20G, and the other 498 at most 2G; if the tasks are the same, submit twice: --array=7-8 --mem=30G, and --array=1-6,9-500 --mem=4G");
        assertThat(findings.get(1).suggest()).isEmpty();
    }

    @Test
    void namesAKilledTaskBesideTheRaise() {
        TestRuns runs = new TestRuns()
                .array("70")
                .memory("2G", "16G")
                .add(19)
                .state(RunState.OUT_OF_MEMORY)
                .add(1);
        assertThat(again(runs, 20))
                .extracting(Finding::message)
                .hasSize(2)
                .last()
                .asString()
                .contains("task 20 of array 70 needed over 16G", "--array=20 --mem=32G");
    }

    @Test
    void anEvenArrayIsNotSplit() {
        assertThat(Advised.only(
                                "mem-over",
                                again(
                                        new TestRuns()
                                                .array("70")
                                                .memory("2G", "60G")
                                                .add(25)
                                                .memory("3G", "60G")
                                                .add(25),
                                        50))
                        .topic())
                .isEqualTo(FindingTopic.MEMORY);
    }
}
