package sadvise.rule.history;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import sadvise.estimate.TestRuns;
import sadvise.rule.Finding;

class HistoryRulesTest {
    @Test
    void oneComponentOfAHeterogeneousJobIsNoReasonToCutAnother() {
        assertThat(Advised.on(new TestRuns().memory("1G", "60G").add(4)))
                .extracting(Finding::rule)
                .contains("mem-over");
        assertThat(Advised.on(
                        new TestRuns().componentsOf("7").memory("1G", "60G").add(4)))
                .isEmpty();
    }
}
