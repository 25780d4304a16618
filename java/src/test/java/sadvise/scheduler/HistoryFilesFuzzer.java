package sadvise.scheduler;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import sadvise.history.Allocation;
import sadvise.history.Run;
import sadvise.job.InputException;

/** Any bytes give sane runs, or an error that names the file. A Jazzer target. */
public final class HistoryFilesFuzzer {
    private HistoryFilesFuzzer() {}

    public static void fuzzerTestOneInput(byte[] bytes) {
        try {
            for (Run run : Logs.read(bytes)) {
                Allocation held = run.allocation();
                assertThat(Stream.of(held.memory(), run.usage().peak()))
                        .allMatch(size -> size == null || size.bytes() >= 0);
                assertThat(Stream.of(run.elapsed(), held.time(), run.usage().cpuTime()))
                        .allMatch(length -> length == null || !length.isNegative());
                assertThat(List.of(held.cpus(), held.nodes(), held.gpus())).allMatch(count -> count >= 0);
            }
        } catch (InputException e) {
            assertThat(e.getMessage()).contains("job.77.out");
        } catch (IOException e) {
            assertThat(e.getMessage()).isNotBlank();
        }
    }
}
