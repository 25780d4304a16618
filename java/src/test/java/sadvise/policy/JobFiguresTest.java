package sadvise.policy;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import sadvise.cluster.Cluster;
import sadvise.job.SlurmOption;
import sadvise.job.User;
import sadvise.script.option.ResolvedOptions;

class JobFiguresTest {
    private static JobFigures figures(String... options) {
        return JobFigures.of(
                ResolvedOptions.toRequest(Stream.of(options)
                        .map(option -> option.split("="))
                        .map(parts -> new SlurmOption(parts[0], parts[1]))
                        .toList()),
                User.named("user"),
                Cluster.UNKNOWN);
    }

    @Test
    void tasksPerGpuGiveTheGpusOfAJobThatNamesOnlyItsTasks() {
        JobFigures figures = figures("ntasks=8", "ntasks-per-gpu=2");
        assertThat(figures.gpusAsked()).isEqualTo(4);
        assertThat(figures.cpusPerGpu()).isEqualTo(2);
    }

    @Test
    void tasksPerGpuGiveTheTasksOfAJobThatNamesItsGpus() {
        assertThat(figures("gpus=2", "ntasks-per-gpu=12").cpus()).isEqualTo(24);
        assertThat(figures("gpus=2", "ntasks=2", "ntasks-per-gpu=12").cpus()).isEqualTo(24);
        assertThat(figures("gres=gpu:2", "nodes=3", "ntasks-per-gpu=2", "cpus-per-task=4")
                        .cpus())
                .isEqualTo(48);
    }

    @Test
    void tasksPerGpuAloneAskForNoGpu() {
        assertThat(figures("ntasks-per-gpu=2").gpusAsked()).isZero();
    }
}
