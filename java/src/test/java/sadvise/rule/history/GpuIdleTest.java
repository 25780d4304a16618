package sadvise.rule.history;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import sadvise.estimate.Runs;

class GpuIdleTest {
    @Test
    void saysWhenNoGpuWasEverUsed() {
        assertThat(Advised.options(Advised.only(
                        "gpu-idle", Advised.on(new Runs().gpus(0, 2).add(3)))))
                .isEqualTo("--gres=none");
    }

    @Test
    void notesOneBusyGpuOfSeveral() {
        assertThat(Advised.options(Advised.only(
                        "gpu-idle", Advised.on(new Runs().gpus(98, 4).add(3)))))
                .isEqualTo("--gres=gpu:1");
    }

    @Test
    void isSilentWithoutGpuAccounting() {
        assertThat(Advised.on(new Runs().gpus(null, 2).add(3))).isEmpty();
    }

    @Test
    void isSilentWhenAnyRunUsedThem() {
        assertThat(Advised.on(new Runs().gpus(170, 2).add(1).gpus(0, 2).add(3))).isEmpty();
    }
}
