package sadvise.system.terminal;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import org.junit.jupiter.api.Test;
import sadvise.lab.Shell;

class ProgressLineTest {
    @Test
    void drawsOnATerminalAloneAndErasesItself() {
        StringWriter screen = new StringWriter();
        StringWriter pipe = new StringWriter();
        try (ProgressLine piped = ProgressLine.of(new PrintWriter(pipe), false, "reading", 200);
                ProgressLine shown = ProgressLine.of(new PrintWriter(screen), true, "reading \033[2J", 200)) {
            piped.advance(50);
            shown.advance(50);
            Shell.await("it is drawn", () -> screen.toString().contains("25%"));
        }
        assertThat(screen.toString())
                .contains("sadvise: reading \\x1b[2J: 25% of 200 jobs, ")
                .endsWith("\r\033[K");
        assertThat(pipe.toString()).isEmpty();
    }
}
