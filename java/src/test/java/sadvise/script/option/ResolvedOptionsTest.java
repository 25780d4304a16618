package sadvise.script.option;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import sadvise.job.ArrayRequest;
import sadvise.job.GpuRequest;
import sadvise.job.Memory;
import sadvise.job.MemoryRequest;
import sadvise.job.Request;
import sadvise.job.SlurmOption;
import sadvise.job.TimeLimit;

class ResolvedOptionsTest {
    private static Request of(String name, String value) {
        return ResolvedOptions.toRequest(List.of(new SlurmOption(name, value)));
    }

    @Test
    void readsTheAccessorsOwnNotation() {
        assertThat(of("mem", "0?").memory()).isEqualTo(MemoryRequest.perNode(Memory.ZERO));
        assertThat(of("time", "1-02:00:00").time()).isEqualTo(TimeLimit.ofMinutes(1560));
        assertThat(of("time", "UNLIMITED").time()).isEqualTo(TimeLimit.unlimited());
        assertThat(of("nodes", "2-4").maxNodes()).isEqualTo(4);
        assertThat(of("gres", "gres:gpu:a100:2").gpus()).isEqualTo(new GpuRequest(GpuRequest.Scope.GRES, "a100", 2));
        assertThat(of("gres", "gres/tmp:5G,gres/gpu").gpus())
                .isEqualTo(new GpuRequest(GpuRequest.Scope.GRES, "", 1, List.of("tmp:5G")));
        assertThat(of("tres-per-task", "cpu=4,gres/gpu=1").cpusPerTask()).isEqualTo(4);
        assertThat(of("array", "1-9:2,3%4").array()).isEqualTo(new ArrayRequest("1-9:2,3", 5, 4));
        assertThat(of("exclusive", "exclusive").exclusive()).isTrue();
    }

    @ParameterizedTest
    @CsvSource({
        "time,2982616-04:14:00",
        "exclusive,user",
        "exclusive,unset",
        "array,invalid-context",
        "job-name,invalid-context",
        "mem,lots",
        "ntasks,-2",
        "gres,none",
        "nodes,x"
    })
    void whatCannotBeReadIsUnset(String name, String value) {
        assertThat(of(name, value)).isEqualTo(Request.builder().build());
    }
}
