package sadvise.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import sadvise.cluster.Cluster;
import sadvise.estimate.TestRuns;
import sadvise.history.ResourceAmounts;
import sadvise.policy.LimitInputs;
import sadvise.policy.Policy;
import sadvise.rule.JobOnCluster;
import sadvise.rule.RuleSettings;
import sadvise.settings.JobSettings;

class LimitInputsLoaderTest {
    private static LimitInputs facts(TestRuns runs) {
        return LimitInputsLoader.of(
                Policy.NONE,
                Job.recorded(runs.submission(), JobSettings.NONE),
                JobOnCluster.of(runs.submission(), Cluster.UNKNOWN, RuleSettings.DEFAULT),
                runs.history(),
                List::of);
    }

    @Test
    void aRatioTakesThreeCompletedRunsAndAFloorOnlyOne() {
        LimitInputs two = facts(new TestRuns().memory("2G", "60G").add(2));
        assertThat(two.measured()).isEqualTo(ResourceAmounts.NONE);
        assertThat(two.floor().memoryPerNode()).isEqualTo(TestRuns.size("2G"));
        assertThat(facts(new TestRuns().memory("2G", "60G").add(3)).measured().memoryPerNode())
                .isEqualTo(TestRuns.size("2G"));
    }

    @Test
    void aHeterogeneousJobIsOneRunAndItsLargestComponentIsTheNeed() {
        TestRuns runs = new TestRuns()
                .componentsOf("7")
                .memory("30G", "40G")
                .add(1)
                .memory("2G", "60G")
                .add(2);
        assertThat(facts(runs).measured()).isEqualTo(ResourceAmounts.NONE);
        runs.componentsOf("17").add(2).componentsOf("27").add(2);
        assertThat(facts(runs).measured().memoryPerNode()).isEqualTo(TestRuns.size("30G"));
    }
}
