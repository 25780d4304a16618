package sadvise.render.text;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class TextTableTest {
    private final TextTable table = new TextTable(2, "lrr")
            .row("job", "runs", "kills")
            .row("整列", 7, 0)
            .below("note\n")
            .row("a\u001b", 12345, 1);

    @Test
    void alignsEscapedCellsByTheirWidthOnATerminal() {
        assertThat(table.toString().lines())
                .containsExactly("  job     runs  kills", "  整列       7      0", "note", "  a\\x1b  12345      1");
    }

    @Test
    void dropsTheLastColumnsThatDoNotFit() {
        assertThat(table.fitted(21, 1)).isEqualTo(table.toString());
        assertThat(table.fitted(20, 1)).startsWith("  job     runs\n");
        assertThat(table.fitted(5, 2)).startsWith("  job     runs\n");
    }
}
