package sadvise.scheduler.convert;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import sadvise.job.Change;
import sadvise.job.Memory;
import sadvise.job.MemoryRequest;
import sadvise.scheduler.foreign.Scheduler;
import sadvise.scheduler.lsf.LsfMemory;
import sadvise.script.option.OptionOrigin;
import sadvise.script.submit.SbatchReading;
import sadvise.settings.LsfUnit;

/** Whatever the script, sbatch takes its conversion, and reads the same request from it. A Jazzer target. */
public final class ForeignScriptFuzzer {
    private ForeignScriptFuzzer() {}

    public static void fuzzerTestOneInput(byte[] bytes) {
        convertsSoundly(new String(bytes, UTF_8).replace('\0', ' '));
    }

    static void convertsSoundly(String text) {
        for (Scheduler scheduler : List.of(Scheduler.PBS, Scheduler.LSF)) {
            ForeignScript script =
                    new ForeignScript(text, scheduler, new LsfMemory(LsfUnit.MB, text.length() % 2 == 0), "/home/u");
            SbatchReading reading = SbatchReading.read(script.converted().text(), "", List.of(), Map.of());
            SbatchReading.Component job = reading.components().get(0);
            assertThat(reading.problems()).isEmpty();
            assertThat(job.options().values())
                    .allMatch(setting -> !(setting.origin() instanceof OptionOrigin.Directive at)
                            || at.dialect() == OptionOrigin.Dialect.SBATCH);
            assertThat(job.request().toBuilder().name("").build())
                    .isEqualTo(script.request().toBuilder().name("").build());
            assertThat(ForeignFindings.of(script, text))
                    .allMatch(finding -> !finding.message().isBlank());
            List<Change> changes = List.of(
                    new Change.OfMemory(MemoryRequest.perNode(Memory.ofGib(3))),
                    new Change.OfCount(Change.Count.NODES, 1));
            assertThat(script.directivesFor(changes, changes)).isNotEmpty();
        }
    }
}
