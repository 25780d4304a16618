package sadvise.scheduler.slurm;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import sadvise.history.Run;
import sadvise.history.Usage;
import sadvise.job.InputException;

/** A Jazzer target: any bytes are read as a history whose figures make sense, or are refused with a message. */
public final class SavedHistoryFuzzer {
    private static final List<String> COLUMNS =
            List.of("JobID", "JobName", "State", "Elapsed", "ReqMem", "NodeList", "NTasks", "MaxRSS");

    private SavedHistoryFuzzer() {}

    public static void fuzzerTestOneInput(byte[] bytes) {
        Saved saved;
        try {
            saved = Saved.read(bytes, bytes.length % 2 == 0 ? null : COLUMNS);
        } catch (InputException e) {
            assertThat(e.getMessage()).contains("jobs.txt").doesNotContain("\u001b", "\n");
            return;
        }
        assertThat(saved.summary().runs())
                .isEqualTo(saved.jobs().size())
                .isLessThanOrEqualTo(saved.summary().rows() - saved.summary().skipped());
        for (Run run : saved.runs()) {
            Usage usage = run.usage();
            assertThat(Stream.of(
                            run.allocation().memory(),
                            usage.peak(),
                            usage.peakPerNode(),
                            usage.disk(),
                            usage.gpuMemory()))
                    .allMatch(size -> size == null || size.bytes() >= 0);
            assertThat(Stream.of(run.elapsed(), run.allocation().time(), usage.cpuTime()))
                    .allMatch(length -> length == null || !length.isNegative());
            assertThat(List.of(
                            run.allocation().cpus(),
                            run.allocation().nodes(),
                            run.allocation().gpus()))
                    .allMatch(count -> count >= 0);
            if (usage.peak() != null) {
                assertThat(usage.peakPerNode()).isLessThanOrEqualTo(usage.peak());
            }
        }
    }
}
