package sadvise.rule.history;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import sadvise.estimate.Runs;
import sadvise.rule.Finding;

class HistoryRulesTest {
    @Test
    void oneComponentOfAHeterogeneousJobIsNoReasonToCutAnother() {
        assertThat(Advised.on(new Runs().memory("1G", "60G").add(4)))
                .extracting(Finding::rule)
                .contains("mem-over");
        assertThat(Advised.on(new Runs().componentsOf("7").memory("1G", "60G").add(4)))
                .isEmpty();
    }
}
