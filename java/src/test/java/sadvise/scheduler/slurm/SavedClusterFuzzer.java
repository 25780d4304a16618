package sadvise.scheduler.slurm;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import sadvise.scheduler.slurm.discovery.ClusterBuilder;

/** A Jazzer target: any text describes a cluster whose figures make sense, or none. */
public final class SavedClusterFuzzer {
    private SavedClusterFuzzer() {}

    public static void fuzzerTestOneInput(byte[] bytes) {
        ClusterBuilder description = new ClusterBuilder();
        description.read(
                "nodes.txt",
                new String(bytes, UTF_8),
                bytes.length % 2 == 0 ? null : List.of("NodeList", "Partition", "CPUs", "Memory", "Gres"));
        assertThat(description.cluster().nodes())
                .allMatch(nodes -> nodes.count() > 0
                        && nodes.cpus() >= 0
                        && nodes.memory().bytes() >= 0
                        && nodes.gpuCount("") >= 0);
    }
}
