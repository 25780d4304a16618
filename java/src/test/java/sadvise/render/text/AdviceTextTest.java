package sadvise.render.text;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import sadvise.job.Change;
import sadvise.job.Memory;
import sadvise.job.MemoryRequest;
import sadvise.rule.Finding;
import sadvise.rule.FindingTopic;
import sadvise.rule.Severity;
import sadvise.system.terminal.TerminalStyle;

class AdviceTextTest {
    private static final List<Finding> FINDINGS = List.of(
            Finding.of(
                            "mem-over",
                            Severity.WARNING,
                            FindingTopic.MEMORY,
                            "128G asked; your last 14 runs peaked at 9.2G",
                            0.9,
                            new Change.OfMemory(MemoryRequest.perNode(Memory.ofGib(14))))
                    .basedOn(new Finding.Basis(14, 11, 11, List::of)),
            Finding.of(
                    "time-over",
                    Severity.WARNING,
                    FindingTopic.TIME,
                    "the longest took 1:52:10",
                    0.8,
                    new Change.OfTime(Duration.ofHours(3))));

    @Test
    void givesEvidenceAndAnOptionInColumns() {
        assertThat(new AdviceText(new TerminalStyle(80, false)).block("align.sh", FINDINGS, "my align.sh", false))
                .isEqualTo("""
            sadvise: align.sh, judged on your last 14 runs of it
              memory  128G asked; your last 14 runs peaked at 9.2G   --mem=14G
              time    the longest took 1:52:10                       --time=3:00:00
              Advice like this held for 11 of your last 11 runs.
              To apply it: sadvise fix 'my align.sh'
              More: sadvise explain mem-over time-over
            """);
    }

    @ParameterizedTest
    @ValueSource(ints = {30, 40, 60})
    void fitsANarrowTerminal(int width) {
        AdviceText text = new AdviceText(new TerminalStyle(width, false));
        String stored = new AdviceText(new TerminalStyle(1000, false)).block("align.sh", FINDINGS, "align.sh", false);
        for (String shown :
                List.of(text.block("align.sh", FINDINGS, "align.sh", false), String.join("", text.refit(stored)))) {
            assertThat(shown.lines()).allMatch(line -> line.length() <= width);
            assertThat(shown).contains("--mem=14G", "--time=3:00:00");
        }
    }

    @Test
    void coloursOnlyATerminalThatWantsIt() {
        assertThat(TerminalStyle.of(true, 80, Map.of("TERM", "xterm")).colour()).isTrue();
        assertThat(TerminalStyle.of(true, 80, Map.of("TERM", "xterm", "NO_COLOR", "1"))
                        .colour())
                .isFalse();
        assertThat(TerminalStyle.of(false, 80, Map.of("TERM", "xterm")).colour())
                .isFalse();
    }

    @Test
    void aNameCannotActOnTheTerminal() {
        assertThat(new AdviceText(TerminalStyle.PLAIN)
                        .block("a\033]0;x\007\nSubmitted batch job 1", FINDINGS, "", false))
                .startsWith("sadvise: a\\x1b]0;x\\x07\\x0aSubmitted");
    }

    @Test
    void namesEveryRuleWhenFixMustBeToldOfOne() {
        Finding tasks = Finding.of(
                "lightning-tasks",
                Severity.WARNING,
                FindingTopic.GPUS,
                "too few tasks",
                0.9,
                new Change.OfCount(Change.Count.NTASKS, 4));
        assertThat(new AdviceText(TerminalStyle.PLAIN).closing(List.of(tasks, FINDINGS.get(1)), "a.sh"))
                .contains("sadvise fix --only lightning-tasks,time-over a.sh");
    }
}
