package sadvise.render.html;

import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;
import sadvise.job.Change;
import sadvise.render.text.AdviceText;
import sadvise.render.text.NumberText;
import sadvise.system.terminal.Escapes;

/** A table whose rows can be sorted. */
record SortableTable(String caption, List<Heading> headings, List<Line> lines) {
    /** Keeps the page of a large site small. */
    static final int MOST_ROWS = 500;

    /** A column's heading. The look is a class of the style sheet. */
    record Heading(String text, String look) {}

    /** One row. */
    record Line(List<Cell> cells) {}

    /**
     * One cell.
     *
     * @param order what a number is sorted by; empty when it is unknown, or the cell is text
     * @param bar the length, in percent, of a bar behind the text
     */
    record Cell(
            String text,
            String look,
            String order,
            @Nullable Long bar) {}

    /** How to head a column, and fill it from a row's value. */
    record Column<T>(Heading heading, Function<T, Cell> cell) {
        static <T> Column<T> text(String title, Function<T, String> text) {
            return words(title, "text", text);
        }

        /** Text that is never broken across lines. */
        static <T> Column<T> word(String title, Function<T, String> text) {
            return words(title, "word", text);
        }

        static <T> Column<T> options(String title, Function<T, List<Change>> options) {
            return words(title, "options", row -> AdviceText.options(options.apply(row)));
        }

        private static <T> Column<T> words(String title, String look, Function<T, String> text) {
            return new Column<>(
                    new Heading(title, look), row -> new Cell(Escapes.text(text.apply(row)), look, "", null));
        }

        static <T> Column<T> number(
                String title, Function<T, @Nullable Double> value, Function<@Nullable Double, String> format) {
            return new Column<>(new Heading(title, "number"), row -> {
                Double number = value.apply(row);
                return new Cell(format.apply(number), "number", Objects.toString(number, ""), null);
            });
        }

        static <T> Column<T> count(String title, ToLongFunction<T> value) {
            return number(title, row -> (double) value.applyAsLong(row), NumberText::amount);
        }

        static <T> Column<T> share(String title, Function<T, @Nullable Double> value) {
            return new Column<>(new Heading(title, "number"), row -> {
                Double share = value.apply(row);
                return new Cell(
                        NumberText.percent(share),
                        "number",
                        Objects.toString(share, ""),
                        share == null ? null : Math.round(100 * share));
            });
        }
    }

    static <T> SortableTable of(String caption, List<T> rows, List<Column<T>> columns) {
        return new SortableTable(
                caption,
                columns.stream().map(Column::heading).toList(),
                rows.stream()
                        .map(row -> new Line(columns.stream()
                                .map(column -> column.cell().apply(row))
                                .toList()))
                        .toList());
    }
}
