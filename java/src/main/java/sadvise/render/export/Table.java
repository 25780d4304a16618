package sadvise.render.export;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import sadvise.render.json.JsonObject;
import sadvise.system.terminal.Escapes;

/** Rows for other programs. CSV and JSON have the same figures under the same names. */
public record Table<T>(List<T> rows, List<Column<T>> columns) {
    /**
     * One field of each row. Null is unknown.
     *
     * @param csv null for a column that only JSON has
     */
    record Column<T>(
            String name,
            Function<T, @Nullable Object> json,
            @Nullable Function<T, String> csv) {
        static <T> Column<T> text(String name, Function<T, String> value) {
            return new Column<>(name, value::apply, value);
        }

        static <T> Column<T> number(String name, int decimals, Function<T, @Nullable Number> value) {
            Function<T, @Nullable BigDecimal> rounded = row -> {
                Number number = value.apply(row);
                return number == null
                        ? null
                        : BigDecimal.valueOf(number.doubleValue())
                                .setScale(decimals, RoundingMode.HALF_UP)
                                .stripTrailingZeros();
            };
            return new Column<>(
                    name,
                    rounded::apply,
                    row -> Optional.ofNullable(rounded.apply(row))
                            .map(BigDecimal::toPlainString)
                            .orElse(""));
        }

        /** The same column for rows that hold a value of this one's type. */
        <R> Column<R> of(Function<R, T> part) {
            return new Column<>(name, row -> json.apply(part.apply(row)), csv == null ? null : csv.compose(part));
        }
    }

    public String csv() {
        List<Column<T>> flat =
                columns.stream().filter(column -> column.csv != null).toList();
        return CsvLine.of(flat.stream().map(Column::name).toList())
                + rows.stream()
                        .map(row -> CsvLine.of(flat.stream()
                                .map(column ->
                                        Objects.requireNonNull(column.csv).apply(row))
                                .toList()))
                        .collect(Collectors.joining());
    }

    /** A line for each row. */
    public String json() {
        return objects().stream().map(JsonObject::line).collect(Collectors.joining());
    }

    public List<JsonObject> objects() {
        return rows.stream()
                .map(row -> {
                    JsonObject json = new JsonObject();
                    columns.forEach(column -> json.put(column.name, column.json.apply(row)));
                    return json;
                })
                .toList();
    }

    /** For a page: CSV's columns named once, and each row as a list, with control characters shown as escapes. */
    public JsonObject compact() {
        List<Column<T>> flat =
                columns.stream().filter(column -> column.csv != null).toList();
        Function<T, List<@Nullable Object>> values = row -> flat.stream()
                .<@Nullable Object>map(column -> column.json.apply(row))
                .<@Nullable Object>map(value -> value instanceof String text ? Escapes.text(text) : value)
                .toList();
        return new JsonObject()
                .put("columns", flat.stream().map(Column::name).toList())
                .put("rows", rows.stream().map(values).toList());
    }
}
