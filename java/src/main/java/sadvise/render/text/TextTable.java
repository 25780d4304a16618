package sadvise.render.text;

import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import sadvise.system.terminal.Escapes;
import sadvise.system.terminal.TerminalStyle;

/** Lays out every table of the text output. Cells are escaped, and measured in terminal columns. */
public final class TextTable {
    static final int GAP = 2;

    /** A row, and any text that follows it as it is. */
    private record Row(List<String> cells, UnaryOperator<String> paint, StringBuilder below) {}

    private final int indent;
    private final String alignment;
    private final List<Row> rows = new ArrayList<>();

    /**
     * Starts an empty table.
     *
     * @param alignment a letter for each column: {@code l} for left or {@code r} for right
     */
    public TextTable(int indent, String alignment) {
        this.indent = indent;
        this.alignment = alignment;
    }

    public TextTable row(Object... cells) {
        return paintedRow(UnaryOperator.identity(), cells);
    }

    /** Adds a row that is painted once it is laid out, as with {@link TerminalStyle#bold}. */
    TextTable paintedRow(UnaryOperator<String> paint, Object... cells) {
        rows.add(new Row(
                Stream.of(cells).map(cell -> Escapes.text(cell.toString())).toList(), paint, new StringBuilder()));
        return this;
    }

    /** Adds lines under the last row. They are not escaped or aligned. */
    TextTable below(String lines) {
        rows.get(rows.size() - 1).below().append(lines);
        return this;
    }

    /** The width of the widest cell of a column. */
    int columnWidth(int column) {
        return rows.stream()
                .mapToInt(row -> width(row.cells().get(column)))
                .max()
                .orElse(0);
    }

    @Override
    public String toString() {
        return fitted(Integer.MAX_VALUE, alignment.length());
    }

    /** The table without the last columns that exceed a width. The first {@code required} columns always stay. */
    String fitted(int maxWidth, int required) {
        int[] widths =
                IntStream.range(0, alignment.length()).map(this::columnWidth).toArray();
        int shown = widths.length;
        while (shown > required && indent + IntStream.of(widths).limit(shown).sum() + GAP * (shown - 1) > maxWidth) {
            shown--;
        }
        StringBuilder text = new StringBuilder();
        for (Row row : rows) {
            StringBuilder line = new StringBuilder();
            for (int i = 0; i < shown; i++) {
                String cell = row.cells().get(i);
                String padding = " ".repeat(widths[i] - width(cell));
                line.append(" ".repeat(i == 0 ? indent : GAP))
                        .append(alignment.charAt(i) == 'r' ? padding + cell : cell + padding);
            }
            text.append(row.paint().apply(line.toString().stripTrailing()))
                    .append('\n')
                    .append(row.below());
        }
        return text.toString();
    }

    /** A row of a two-column list: a label, and text that starts at a column and wraps there. */
    public static String labelled(String label, int column, String text, TerminalStyle style) {
        return padded(Escapes.text(label), column)
                + style.paragraph(text, column, column).substring(column);
    }

    static String padded(String text, int width) {
        return text + " ".repeat(Math.max(0, width - width(text)));
    }

    /** The end of a text that is too wide, after three dots. */
    static String shortened(String text, int maxWidth) {
        if (width(text) <= maxWidth) {
            return text;
        }
        int start = text.length();
        while (width(text.substring(text.offsetByCodePoints(start, -1))) <= maxWidth - 3) {
            start = text.offsetByCodePoints(start, -1);
        }
        return "..." + text.substring(start);
    }

    /** East Asian letters and emoji take two columns, and accents none. */
    static int width(String text) {
        return text.codePoints()
                .map(c -> Character.getType(c) == Character.NON_SPACING_MARK ? 0 : isWide(c) ? 2 : 1)
                .sum();
    }

    private static boolean isWide(int c) {
        return (c >= 0x2E80 && c <= 0xA4CF)
                || (c >= 0xAC00 && c <= 0xD7A3)
                || (c >= 0xFF01 && c <= 0xFF60)
                || c >= 0x1F300;
    }
}
