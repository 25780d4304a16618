package sadvise.advice;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import sadvise.cluster.Cluster;
import sadvise.estimate.Runs;
import sadvise.history.Sizing;
import sadvise.policy.Facts;
import sadvise.policy.Policy;
import sadvise.rule.Situation;
import sadvise.rule.Tuning;

class LimitFactsTest {
    private static Facts facts(Runs runs) {
        return LimitFacts.of(
                Policy.NONE,
                Situation.of(runs.submission(), Cluster.UNKNOWN, Tuning.DEFAULT),
                runs.experience(),
                List::of);
    }

    @Test
    void aRatioTakesThreeCompletedRunsAndAFloorOnlyOne() {
        Facts two = facts(new Runs().memory("2G", "60G").add(2));
        assertThat(two.measured()).isEqualTo(Sizing.NONE);
        assertThat(two.floor().memoryPerNode()).isEqualTo(Runs.size("2G"));
        assertThat(facts(new Runs().memory("2G", "60G").add(3)).measured().memoryPerNode())
                .isEqualTo(Runs.size("2G"));
    }

    @Test
    void aHeterogeneousJobIsOneRunAndItsLargestComponentIsTheNeed() {
        Runs runs = new Runs()
                .componentsOf("7")
                .memory("30G", "40G")
                .add(1)
                .memory("2G", "60G")
                .add(2);
        assertThat(facts(runs).measured()).isEqualTo(Sizing.NONE);
        runs.componentsOf("17").add(2).componentsOf("27").add(2);
        assertThat(facts(runs).measured().memoryPerNode()).isEqualTo(Runs.size("30G"));
    }
}
