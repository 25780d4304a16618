package sadvise.rule.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import sadvise.job.Memory;
import sadvise.lab.Examples;
import sadvise.rule.Finding;

class MemTierTest {
    private static List<Finding> check(String options, Memory floor) {
        return new MemTier()
                .check(ClusterRuleInputs.of(Examples.jobOnCluster(Examples.shippedCluster(), options), floor));
    }

    @ParameterizedTest
    @CsvSource({
        "--mem=128G,--mem=120G",
        "--mem=130G,--mem=120G",
        "--mem=64G,--mem=60G",
        "--mem=256G,--mem=240G",
        "-c 32 --mem-per-cpu=4G,--mem-per-cpu=3800M",
        "-N 2 -n 64 --mem-per-cpu=4G,--mem-per-cpu=3800M",
        "-c 32,--mem-per-cpu=1900M"
    })
    void suggestsTheLargestValueThatFitsInTheUsersOwnKindOfOption(String options, String suggestion) {
        assertThat(Examples.suggested(check(options, null))).isEqualTo(suggestion);
    }

    @Test
    void saysWhichNodesAreLost() {
        assertThat(check("--mem=128G", null).get(0).message()).contains("180 of 220 nodes", "100 nodes with 120G");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "--mem=120G",
                "--mem=100G",
                "--mem=0",
                "--mem=2T",
                "-n 32 --mem-per-cpu=4G",
                "-c 48 --mem=128G",
                "--mem=128G -w n1"
            })
    void isSilentWhenNoTierIsNarrowlyLost(String options) {
        assertThat(check(options, null)).isEmpty();
    }

    @Test
    void neverGoesBelowAPeakThatHistoryShows() {
        assertThat(check("--mem=128G", Memory.ofGib(121))).isEmpty();
    }
}
