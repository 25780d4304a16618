package sadvise.rule.history;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import sadvise.estimate.TestRuns;
import sadvise.history.RunState;
import sadvise.job.ArrayRequest;
import sadvise.rule.Finding;

class KilledTasksTest {
    private static Finding advice(TestRuns runs, ArrayRequest array) {
        return Advised.on(runs, runs.request().array(array)).stream()
                .filter(finding -> finding.rule().equals("mem-oom"))
                .findFirst()
                .orElseThrow();
    }

    private static TestRuns fifthKilled(int tasks) {
        return new TestRuns()
                .array("77")
                .memory("3G", "4G")
                .add(4)
                .memory("4G", "4G")
                .state(RunState.OUT_OF_MEMORY)
                .add(1)
                .memory("3G", "4G")
                .state(RunState.COMPLETED)
                .add(tasks - 5);
    }

    @ParameterizedTest
    @ValueSource(ints = {8, 100})
    void offersTheKilledTaskAloneWithMore(int tasks) {
        assertThat(advice(fifthKilled(tasks), new ArrayRequest("1-" + tasks, tasks, 2))
                        .message())
                .contains("to run only the killed task again, submit with --array=5%2 --mem=8G");
    }

    @Test
    void offersNothingNarrowerToASubmissionOfThatTask() {
        assertThat(advice(fifthKilled(8), new ArrayRequest("5", 1, null)).message())
                .doesNotContain("--array");
    }
}
