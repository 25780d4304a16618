package sadvise.rule.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import sadvise.cluster.Cluster;
import sadvise.job.Memory;
import sadvise.lab.Examples;
import sadvise.rule.Finding;

class MemAddsCpusTest {
    private static final Cluster CLUSTER = Examples.cluster("""
        [[partition]]
        name = "main"
        default = true
        max_mem_per_cpu = "4G"
        """);

    private static List<Finding> check(String options, Memory floor) {
        return new MemAddsCpus().check(ClusterRuleInputs.of(Examples.jobOnCluster(CLUSTER, options), floor));
    }

    @ParameterizedTest
    @CsvSource({
        "-c 2 --mem=30G,8 CPUs instead of 2,--mem=8G",
        "-c 2 --mem-per-cpu=9G,6 CPUs instead of 2,--mem-per-cpu=4G"
    })
    void countsTheCpusThatSlurmWillAdd(String options, String count, String suggestion) {
        assertThat(check(options, null).get(0).message()).contains(count);
        assertThat(Examples.suggested(check(options, null))).isEqualTo(suggestion);
    }

    @ParameterizedTest
    @ValueSource(strings = {"-c 2 --mem=8G", "--mem-per-cpu=4G", "--exclusive --mem=30G", ""})
    void isSilentWhenNoneAreAdded(String options) {
        assertThat(check(options, null)).isEmpty();
    }

    @Test
    void isSilentWhenTheJobNeedsTheMemory() {
        assertThat(check("--mem=30G", Memory.ofGib(20))).isEmpty();
    }
}
