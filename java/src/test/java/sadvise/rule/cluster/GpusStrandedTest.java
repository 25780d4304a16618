package sadvise.rule.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import sadvise.cluster.Cluster;
import sadvise.job.Memory;
import sadvise.lab.Examples;
import sadvise.rule.Finding;

class GpusStrandedTest {
    private static final Cluster CLUSTER = Examples.cluster("""
            default_mem_per_cpu = "2G"
            [[partition]]
            name = "gpu"
            default = true
            [[nodes]]
            count = 8
            cpus = 32
            memory = "256G"
            gpus = 4
            """);

    private static List<Finding> check(String options, Memory floor) {
        return new GpusStranded().check(ClusterRuleInputs.of(Examples.jobOnCluster(CLUSTER, options), floor));
    }

    @ParameterizedTest
    @CsvSource({
        "--gres=gpu:1 -c 24, 1, --cpus-per-task=8",
        "--gres=gpu:2 -N 1 -n 2 -c 16, 2, --cpus-per-task=8",
        "-G 1 --cpus-per-gpu=32, 3, --cpus-per-gpu=8",
        "--gres=gpu:1 --mem=240G, 3, --mem=60G"
    })
    void itCountsTheStrandedGpusAndSuggestsTheJobsShare(String options, int stranded, String suggested) {
        List<Finding> findings = check(options, null);
        assertThat(findings)
                .singleElement()
                .extracting(Finding::message)
                .asString()
                .contains("leave " + stranded + " of a node's 4 GPUs");
        assertThat(Examples.suggested(findings)).isEqualTo(suggested);
        assertThat(check(options + " " + suggested, null)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"--gres=gpu:1 -c 20", "--gres=gpu:4 -c 32 --mem=250G", "-c 32", "--gres=gpu:1 -c 32 --exclusive"})
    void itIsSilentWhenNoGpuIsStranded(String options) {
        assertThat(check(options, null)).isEmpty();
    }

    @Test
    void itSuggestsNothingBelowWhatTheJobHasNeeded() {
        assertThat(check("--gres=gpu:1 --mem=240G", Memory.ofGib(200))).isEmpty();
        assertThat(Examples.suggested(check("--gres=gpu:1 -c 24", Memory.ofGib(30))))
                .isEmpty();
    }
}
