package sadvise.rule.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import sadvise.cluster.Cluster;
import sadvise.lab.Examples;
import sadvise.rule.Finding;

class ArrayThrottleTest {
    private static final Cluster CLUSTER = Examples.cluster("""
        [[nodes]]
        count = 10
        cpus = 32
        usable_memory = "128G"
        gpus = 4
        """);

    private static List<Finding> check(String options) {
        return new ArrayThrottle().check(ClusterRuleInputs.of(Examples.jobOnCluster(CLUSTER, options), null));
    }

    @ParameterizedTest
    @CsvSource({
        "--array=1-1000,--array=1-1000%160",
        "--array=1-100 -c 4,--array=1-100%40",
        "--array=1-1000%500,--array=1-1000%160",
        "--array=1-30 --gres=gpu:1,--array=1-30%20",
        "--array=0-9 --exclusive,--array=0-9%5"
    })
    void throttlesToHalfOfThePartition(String options, String suggestion) {
        assertThat(Examples.suggested(check(options))).isEqualTo(suggestion);
    }

    @ParameterizedTest
    @ValueSource(strings = {"--array=1-160", "--array=1-1000%100", "--array=1-1000 --mem=32G", "-c 32"})
    void isSilentWhenLessCanRunAtOnce(String options) {
        assertThat(check(options)).isEmpty();
    }
}
