package sadvise.rule.history;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import sadvise.cluster.Cluster;
import sadvise.estimate.TestRuns;
import sadvise.job.GpuRequest;
import sadvise.job.SlurmOption;
import sadvise.script.option.ResolvedOptions;

class GpuIdleTest {
    @Test
    void saysWhenNoGpuWasEverUsed() {
        assertThat(Advised.options(Advised.only(
                        "gpu-idle", Advised.on(new TestRuns().gpus(0, 2).add(3)))))
                .isEqualTo("--gres=none");
    }

    @Test
    void notesOneBusyGpuOfSeveral() {
        assertThat(Advised.options(Advised.only(
                        "gpu-idle", Advised.on(new TestRuns().gpus(98, 4).add(3)))))
                .isEqualTo("--gres=gpu:1");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "gpus-per-node | a100:4 | 98 | --gpus-per-node=a100:1",
                "gpus-per-node | 4 | 0 | ''",
                "gres | gres:tmp:5G,gres:gpu:4 | 98 | --gres=gpu:1,tmp:5G",
                "gres | tmp:5G,gpu:4 | 0 | --gres=tmp:5G"
            })
    void keepsTheKindOfOptionAndWhatElseItAsksFor(String option, String value, int busy, String suggested) {
        TestRuns runs = new TestRuns().gpus(busy, 4).add(3);
        GpuRequest asked = ResolvedOptions.toRequest(List.of(new SlurmOption(option, value)))
                .gpus();
        assertThat(Advised.options(
                        Advised.only("gpu-idle", Advised.on(runs, runs.request().gpus(asked)))))
                .isEqualTo(suggested);
    }

    @Test
    void severalGpusAreNotJudgedUnlessSlurmIsKnownToCountThemAll() {
        assertThat(Advised.on(new TestRuns().gpus(0, 2).add(3), Cluster.UNKNOWN))
                .isEmpty();
        assertThat(Advised.on(new TestRuns().gpus(98, 4).add(3), Cluster.UNKNOWN))
                .isEmpty();
        Advised.only("gpu-idle", Advised.on(new TestRuns().gpus(0, 1).add(3), Cluster.UNKNOWN));
    }

    @Test
    void isSilentWithoutGpuAccounting() {
        assertThat(Advised.on(new TestRuns().gpus(null, 2).add(3))).isEmpty();
    }

    @Test
    void isSilentWhenAnyRunUsedThem() {
        assertThat(Advised.on(new TestRuns().gpus(170, 2).add(1).gpus(0, 2).add(3)))
                .isEmpty();
    }
}
