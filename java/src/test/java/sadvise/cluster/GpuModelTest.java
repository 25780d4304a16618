package sadvise.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GpuModelTest {
    @ParameterizedTest
    @CsvSource({
        "a100, 40G, AMPERE_OR_LATER, false",
        "a100_80, 80G, AMPERE_OR_LATER, false",
        "NVIDIA_A100-SXM4-80GB, 80G, AMPERE_OR_LATER, false",
        "a10, 22G, AMPERE_OR_LATER, false",
        "v100-32, 32G, VOLTA_OR_TURING, false",
        "tesla_t4, 15G, VOLTA_OR_TURING, false",
        "rtx3090, 24G, AMPERE_OR_LATER, false",
        "rtxa6000, 45G, AMPERE_OR_LATER, false",
        "geforce_gtx_1080_ti, 11G, BEFORE_VOLTA, false",
        "mi250x, 64G, AMD, false",
        "1g.10gb, 10G, AMPERE_OR_LATER, true",
        "a100-4g-20gb, 20G, AMPERE_OR_LATER, true",
        "nvidia_a100_80gb_pcie_3g.39gb, 39G, AMPERE_OR_LATER, true",
        "a100_mig, null, AMPERE_OR_LATER, true",
        "high_perf, null, UNKNOWN, false",
        "'', null, UNKNOWN, false"
    })
    void readsATypesName(String type, String memory, GpuModel.Generation generation, boolean slice) {
        GpuModel model = GpuModel.of(new NodeGroup.Gpus(type, 1));
        assertThat(String.valueOf(model.memory())).isEqualTo(memory);
        assertThat(model.generation()).isEqualTo(generation);
        assertThat(model.isSlice()).isEqualTo(slice);
    }
}
