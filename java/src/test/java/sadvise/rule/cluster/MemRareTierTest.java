package sadvise.rule.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import sadvise.job.Memory;
import sadvise.lab.Examples;
import sadvise.rule.Finding;

class MemRareTierTest {
    private static List<Finding> check(String options, Memory floor) {
        return new MemRareTier()
                .check(ClusterRuleInputs.of(Examples.jobOnCluster(Examples.shippedCluster(), options), floor));
    }

    @Test
    void countsTheScarceNodesAndSuggestsNothingWithoutHistory() {
        List<Finding> findings = check("--mem=400G", null);
        assertThat(findings.get(0).message()).contains("only 6 of 220 nodes", "up to 240G runs on 20");
        assertThat(Examples.suggested(findings)).isEmpty();
    }

    @Test
    void suggestsLessWhenHistoryAllows() {
        assertThat(Examples.suggested(check("--mem=400G", Memory.ofGib(100)))).isEqualTo("--mem=240G");
    }

    @Test
    void isSilentWhenTheJobNeedsIt() {
        assertThat(check("--mem=400G", Memory.ofGib(300))).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"--mem=240G", "--mem=256G", "--mem=2T"})
    void leavesOtherSizesToOtherRules(String options) {
        assertThat(check(options, null)).isEmpty();
    }
}
