package sadvise.rule.history;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import sadvise.cluster.Cluster;
import sadvise.cluster.MemoryPolicy;
import sadvise.estimate.TestRuns;
import sadvise.job.MemoryRequest;
import sadvise.rule.Finding;

class CpuIdleTest {
    @Test
    void suggestsFewerCpusWithRoomToSpare() {
        Finding finding =
                Advised.only("cpu-idle", Advised.on(new TestRuns().cpus(4, 16).add(5)));
        assertThat(finding.message()).isEqualTo("16 asked; your last 5 runs kept about 4 busy");
        assertThat(Advised.options(finding)).isEqualTo("--cpus-per-task=6");
    }

    @Test
    void saysWhenItLooksLikeOneCore() {
        Finding finding =
                Advised.only("cpu-idle", Advised.on(new TestRuns().cpus(0.98, 8).add(3)));
        assertThat(finding.message()).endsWith("look like one busy core");
        assertThat(Advised.options(finding)).isEqualTo("--cpus-per-task=1");
    }

    @Test
    void addsTheTimeThatFewerCpusMayNeed() {
        assertThat(Advised.options(Advised.only(
                        "cpu-idle",
                        Advised.on(new TestRuns()
                                .cpus(4, 16)
                                .time("1:40:00", "2:00:00")
                                .add(5)))))
                .isEqualTo("--cpus-per-task=6 --time=3:00:00");
    }

    @Test
    void keepsMemoryThatIsTiedToCpus() {
        TestRuns runs = new TestRuns().cpus(1, 8).memory("12G", "16G").add(5);
        assertThat(Advised.options(Advised.only(
                        "cpu-idle",
                        Advised.on(runs, runs.request().memory(MemoryRequest.perCpu(TestRuns.size("2G")))))))
                .isEqualTo("--cpus-per-task=1 --mem-per-cpu=16G");
    }

    @Test
    void agreesWithAMemoryCutOnTheValuePerCpu() {
        TestRuns runs = new TestRuns().cpus(4, 16).memory("2G", "112G").add(8);
        List<Finding> findings = Advised.on(runs, runs.request().memory(MemoryRequest.perCpu(TestRuns.size("7G"))));
        assertThat(findings).extracting(Finding::rule).containsExactly("mem-over", "cpu-idle");
        assertThat(findings.get(1).suggest()).containsAll(findings.get(0).suggest());
        assertThat(Advised.memory(findings.get(0)).times(6)).isGreaterThan(TestRuns.size("2500M"));
    }

    @Test
    void keepsTheCpusThatMaxMemPerCpuWouldAddBack() {
        Cluster capped = Advised.cluster(
                TestRuns.SAMPLED, new MemoryPolicy(null, null, MemoryRequest.perCpu(TestRuns.size("4G"))));
        assertThat(Advised.on(new TestRuns().cpus(1, 8).memory("24G", "32G").add(5), capped))
                .isEmpty();
    }

    @Test
    void neverStarvesAGpu() {
        assertThat(Advised.options(Advised.only(
                        "cpu-idle",
                        Advised.on(new TestRuns().cpus(1, 32).gpus(null, 2).add(5)))))
                .isEqualTo("--cpus-per-task=8");
    }

    @Test
    void isSilentForOneSleepingCpuForFewRunsAndForBusyCpus() {
        assertThat(Advised.on(new TestRuns().cpus(0, 1).add(5))).isEmpty();
        assertThat(Advised.on(new TestRuns().cpus(1, 16).add(2))).isEmpty();
        assertThat(Advised.on(new TestRuns().cpus(12, 16).add(5))).isEmpty();
    }
}
