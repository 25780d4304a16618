package sadvise.rule.history;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import sadvise.cluster.Cluster;
import sadvise.cluster.NodeGroup;
import sadvise.cluster.Partition;
import sadvise.config.SiteConfig;
import sadvise.estimate.TestRuns;
import sadvise.history.RunState;
import sadvise.job.Caution;
import sadvise.job.GpuRequest;
import sadvise.job.InputException;
import sadvise.job.Memory;
import sadvise.job.Submission;
import sadvise.rule.Finding;
import sadvise.rule.Severity;
import sadvise.script.text.Words;

class GpuTypeTest {
    /** A partition for each name before a colon, with nodes of the type after it. The first is the default. */
    private static Cluster cluster(String... types) {
        List<NodeGroup> nodes = new ArrayList<>();
        Map<String, Partition> partitions = new LinkedHashMap<>();
        for (String each : types) {
            String name = Words.before(each, ':');
            partitions.putIfAbsent(name, Partition.named(name, partitions.isEmpty()));
            nodes.add(new NodeGroup(
                    4,
                    64,
                    1,
                    Memory.ofGib(500),
                    List.of(new NodeGroup.Gpus(each.substring(name.length() + 1), 4)),
                    Set.of(),
                    Set.of(name),
                    NodeGroup.Supply.UNSTATED));
        }
        return new Cluster(
                "test",
                nodes,
                List.copyOf(partitions.values()),
                List.of(),
                Advised.CLUSTER.scheduling(),
                Advised.CLUSTER.accounting());
    }

    private static TestRuns runs(int percent, String memory) {
        return new TestRuns().gpus(percent, 1).gpuMemory(memory).add(3);
    }

    private static List<Finding> findings(TestRuns runs, String type, int count, Cluster cluster) {
        Submission job = runs.submission(runs.request().gpus(new GpuRequest(GpuRequest.Scope.GRES, type, count)));
        return Advised.on(runs.history(), job, cluster, Caution.NORMAL);
    }

    @Test
    void offersTheSmallestSliceThatHoldsTheMemoryAndTheWork() {
        Cluster cluster = cluster("main:a100_80gb", "main:1g.10gb", "main:2g.20gb", "main:3g.40gb");
        Finding finding = Advised.only("gpu-type", findings(runs(10, "6G"), "a100_80gb", 1, cluster));
        assertThat(finding.message())
                .isEqualTo(
                        "80G of GPU memory asked; your last 3 runs peaked at 6G and 10% busy, which fits the 10G of the slice 1g.10gb");
        assertThat(finding.severity()).isEqualTo(Severity.WARNING);
        assertThat(Advised.options(finding)).isEqualTo("--gres=gpu:1g.10gb:1");
        assertThat(Advised.options(Advised.only("gpu-type", findings(runs(25, "6G"), "a100_80gb", 1, cluster))))
                .isEqualTo("--gres=gpu:2g.20gb:1");
        assertThat(Advised.options(Advised.only("gpu-type", findings(runs(10, "14G"), "a100_80gb", 1, cluster))))
                .isEqualTo("--gres=gpu:3g.40gb:1");
    }

    @Test
    void aBusyJobIsToldThatItMayTakeLongerAndGivenTheTime() {
        Finding finding = Advised.only("gpu-type", findings(runs(100, "6G"), "", 1, cluster("main:h100", "small:l4")));
        assertThat(finding.severity()).isEqualTo(Severity.NOTE);
        assertThat(finding.message()).endsWith("it may take up to 4 times as long there");
        assertThat(Advised.options(finding)).startsWith("--gres=gpu:l4:1 --partition=small --time=");
    }

    @Test
    void takesTheSitesWordForTypesWhoseNamesSayNothing() throws InputException {
        Cluster cluster = cluster("main:big", "main:little");
        assertThat(findings(runs(10, "6G"), "big", 1, cluster)).isEmpty();
        SiteConfig site = SiteConfig.parse("site.toml", "[gpu_memory]\nBig = \"80G\"\nlittle = \"16G\"\n");
        assertThat(Advised.options(Advised.only(
                        "gpu-type", findings(runs(10, "6G"), "big", 1, cluster.withGpuMemory(site.gpuMemory())))))
                .isEqualTo("--gres=gpu:little:1");
    }

    @Test
    void staysSilentWhenUnsure() {
        Cluster cluster = cluster("main:h100", "main:l4");
        assertThat(findings(runs(10, "0"), "h100", 1, cluster))
                .as("not measured")
                .isEmpty();
        assertThat(findings(runs(10, "15G"), "h100", 1, cluster))
                .as("no margin")
                .isEmpty();
        assertThat(findings(runs(10, "6G"), "", 1, cluster))
                .as("takes any type")
                .isEmpty();
        assertThat(findings(runs(10, "2G").gpuMemory("6G").add(1), "h100", 1, cluster))
                .as("grows")
                .isEmpty();
        assertThat(findings(
                        runs(10, "6G")
                                .state(RunState.FAILED)
                                .add(1)
                                .state(RunState.COMPLETED)
                                .add(3),
                        "h100",
                        1,
                        cluster))
                .as("failed lately")
                .isEmpty();
        assertThat(findings(runs(10, "6G"), "h100", 1, cluster("main:h100", "main:p100", "main:mi100")))
                .as("too old, or another vendor's")
                .isEmpty();
    }

    @Test
    void theCountHoldsTheMemoryAsWellAsTheWork() {
        Cluster cluster = cluster("main:h100");
        assertThat(Advised.options(Advised.only(
                        "gpu-idle",
                        findings(new TestRuns().gpus(190, 4).gpuMemory("30G").add(3), "", 4, cluster))))
                .isEqualTo("--gres=gpu:2");
        assertThat(findings(new TestRuns().gpus(98, 4).gpuMemory("260G").add(3), "", 4, cluster))
                .as("a model split over four GPUs, which work in turn")
                .isEmpty();
    }
}
