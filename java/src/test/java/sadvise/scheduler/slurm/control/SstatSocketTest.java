package sadvise.scheduler.slurm.control;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import org.junit.jupiter.api.Test;
import sadvise.scheduler.slurm.SlurmException;

class SstatSocketTest {
    private static String asked(String step) {
        return "sstat: debug:  requesting info for StepId=" + step + "\n";
    }

    private static String answered(String step) {
        return asked(step) + step + "|2|n[1-2]|cpu=00:00:09,mem=4096|||||\n";
    }

    @Test
    void aJobWithAStepThatGaveNoRowIsUnmeasured() throws SlurmException {
        JobMonitor.Samples samples = SstatSocket.parse("account slurm\n" + answered("1.batch") + asked("1.0")
                + answered("12.batch") + answered("12.0") + "\nstatus 0\n");
        assertThat(samples.steps()).containsOnlyKeys("12");
        assertThat(samples.steps().get("12")).hasSize(2);
        assertThat(samples.nodeRequests()).isEqualTo(6);
    }

    @Test
    void soIsTheJobAtWhichSstatTimedOut() throws SlurmException {
        assertThat(SstatSocket.parse("account slurm\n" + answered("1.batch") + answered("2.batch") + "status 124\n")
                        .steps())
                .containsOnlyKeys("1");
    }

    @Test
    void aReplyThatIsCutShortOrAFailureIsAnError() {
        assertThatThrownBy(() -> SstatSocket.parse("account slurm\n" + answered("1.batch")))
                .hasMessageStartingWith("sadvise-sstat failed");
        assertThatThrownBy(() -> SstatSocket.parse("account slurm\nsstat: No such file\nstatus 127\n"))
                .hasMessageContaining("No such file");
        assertThatThrownBy(() -> SstatSocket.parse("")).hasMessageContaining("no answer");
    }

    @Test
    void aFailureThatAnyUserCanReadShowsNothingOfAJob() {
        assertThatThrownBy(() -> SstatSocket.parse("account slurm\n" + answered("4711.batch") + "status 137\n"))
                .hasMessage("sadvise-sstat failed: account slurm; status 137");
    }

    @Test
    void aNodeWithSeveralTypesOfGpuIsToldApart() {
        assertThat(SlurmJobMonitor.gpuNodes("""
                        c1|24.11.5|(null)
                        g1|24.11.5|gpu:a100:4(S:0,1),shard:a100:16
                        g2|N/A|gpu:a100:3(S:0),gpu:1g.5gb:7(S:1)
                        """))
                .isEqualTo(
                        Map.of("g1", new JobMonitor.GpuNode(24_11_05, true), "g2", new JobMonitor.GpuNode(0, false)));
    }
}
