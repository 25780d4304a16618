package sadvise.scheduler;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import sadvise.job.Memory;

class HistoryFilesPropertiesTest {
    @Property(seed = "7", tries = 100)
    void everyJobIsReadWithItsOwnPeakWhateverTheLineEnds(
            @ForAll @Size(min = 1, max = 8) List<@IntRange(min = 1, max = 4000) Integer> peaks, @ForAll boolean dos)
            throws Exception {
        StringBuilder pbs = new StringBuilder();
        StringBuilder lsf = new StringBuilder();
        for (int i = 0; i < peaks.size(); i++) {
            pbs.append(Logs.pro(i, peaks.get(i) * 1024L, 0));
            lsf.append(Logs.lsf(i, "align", peaks.get(i), "Successfully completed."))
                    .append("Max Memory : 1 MB\n");
        }
        for (String text : List.of(pbs.toString(), lsf.toString())) {
            assertThat(Logs.read(dos ? text.replace("\n", "\r\n") : text))
                    .map(run -> run.usage().peak())
                    .isEqualTo(peaks.stream().map(Memory::ofMib).toList());
        }
    }

    @Property(seed = "7", tries = 1000)
    void aDamagedLogGivesSaneRunsOrAClearError(
            @ForAll boolean pbs,
            @ForAll @IntRange(max = 1200) int from,
            @ForAll @IntRange(max = 30) int length,
            @ForAll @IntRange(max = 5) int filler) {
        String text = pbs
                ? Logs.pro(1, 4096, 0) + Logs.pro(2, 4096, 271)
                : Logs.lsf(1, "align", 9, "Exited with exit code 2.");
        int start = from % text.length();
        HistoryFilesFuzzer.fuzzerTestOneInput((text.substring(0, start)
                        + List.of("", "-", "\n", "\"", "9".repeat(17), "=").get(filler)
                        + text.substring(Math.min(text.length(), start + length)))
                .getBytes(UTF_8));
    }
}
