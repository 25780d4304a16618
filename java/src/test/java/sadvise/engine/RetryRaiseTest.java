package sadvise.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import sadvise.estimate.TestRuns;
import sadvise.history.Run;
import sadvise.history.RunState;
import sadvise.job.Change;
import sadvise.lab.Examples;
import sadvise.render.text.AdviceText;
import sadvise.rule.Finding;
import sadvise.rule.FindingTopic;
import sadvise.rule.JobOnCluster;
import sadvise.rule.Severity;

class RetryRaiseTest {
    private static String retry(String options, List<Run> killed, Finding... findings) {
        Advice advice = new Advice(Examples.jobOnCluster(Examples.shippedCluster(), options), List.of(findings));
        return AdviceText.options(RetryRaise.changes(advice, killed));
    }

    @ParameterizedTest
    @CsvSource({
        "OUT_OF_MEMORY, --mem=4G, --mem=8G",
        "OUT_OF_MEMORY, --mem-per-cpu=3G -c 4, --mem-per-cpu=6G",
        "OUT_OF_MEMORY, --mem=600G, --mem=960G",
        "OUT_OF_MEMORY, --mem=960G, ''",
        "TIMEOUT, --time=1:00:00, --time=2:00:00",
        "TIMEOUT, --time=5-0, --time=7-00:00:00",
        "TIMEOUT, --time=7-0, ''"
    })
    void doublesWithinWhatTheClusterHas(RunState fate, String asked, String expected) {
        assertThat(retry(asked, new TestRuns().state(fate).add(1).all())).isEqualTo(expected);
    }

    @Test
    void takesTheRulesRaiseWhereThereIsOne() {
        Finding raise = Finding.of(
                "time-timeout",
                Severity.WARNING,
                FindingTopic.TIME,
                "timed out",
                1,
                new Change.OfTime(Duration.ofHours(5)));

        assertThat(retry(
                        "--time=1:00:00",
                        new TestRuns().state(RunState.TIMEOUT).add(1).all(),
                        raise))
                .isEqualTo("--time=5:00:00");
    }

    @Test
    void runsAllTasksAgainIfTheySplitTheirWorkByTheirCount() {
        JobOnCluster plain = Examples.jobOnCluster(Examples.shippedCluster(), "--array=1-9 --mem=4G");
        JobOnCluster job = JobOnCluster.of(
                plain.submission().withScriptText("fit --of $SLURM_ARRAY_TASK_COUNT"),
                plain.cluster(),
                plain.ruleSettings());
        List<Run> killed =
                new TestRuns().array("7").state(RunState.OUT_OF_MEMORY).add(1).all();
        assertThat(AdviceText.options(RetryRaise.changes(new Advice(job, List.of()), killed)))
                .isEqualTo("--mem=8G");
    }

    @Test
    void runsOnlyAnArraysKilledTasksUnderItsThrottle() {
        List<Run> killed = new TestRuns()
                .array("7")
                .state(RunState.OUT_OF_MEMORY)
                .add(1)
                .state(RunState.TIMEOUT)
                .add(1)
                .all();

        assertThat(retry("--array=1-9%3 --mem=4G --time=1:00:00", killed))
                .isEqualTo("--mem=8G --time=2:00:00 --array=1-2%3");
    }
}
