package sadvise.render.html;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import sadvise.render.json.JsonObject;
import sadvise.render.text.NumberText;
import sadvise.system.terminal.Escapes;

/**
 * A chart, with a sentence and a table that say the same.
 *
 * @param across what the labels are
 * @param unit what the values are in
 */
record Chart(
        String title, Form form, String summary, String across, String unit, List<String> labels, List<Series> series) {
    /** How the page's script draws it. */
    enum Form {
        /** Columns with each series in front of the one before. */
        OVERLAID,
        /** Columns side by side. */
        GROUPED,
        /** Rows, each a stack. */
        RANKED,
        /** Lines over labels that are numbers. */
        CURVE
    }

    /** A value for each label. The colour is the name of one in the style sheet. */
    record Series(String name, String colour, List<Double> values) {
        static <T> Series of(String name, String colour, Collection<T> rows, ToDoubleFunction<T> value) {
            return new Series(
                    name, colour, rows.stream().map(value::applyAsDouble).toList());
        }
    }

    String look() {
        return form.name().toLowerCase(Locale.ROOT);
    }

    int size() {
        return labels.size();
    }

    SortableTable figures() {
        List<SortableTable.Column<Integer>> columns =
                new ArrayList<>(List.of(SortableTable.Column.text(across, labels::get)));
        series.forEach(each -> columns.add(SortableTable.Column.number(
                each.name() + " (" + unit + ")", row -> each.values().get(row), NumberText::amount)));
        return SortableTable.of(title, IntStream.range(0, labels.size()).boxed().toList(), columns);
    }

    String json() {
        List<JsonObject> drawn = series.stream()
                .map(each -> new JsonObject()
                        .put("name", each.name())
                        .put("colour", each.colour())
                        .put(
                                "values",
                                each.values().stream().map(Double::floatValue).toList()))
                .toList();
        return new JsonObject()
                .put("form", look())
                .put("across", across)
                .put("unit", unit)
                .put("labels", labels.stream().map(Escapes::text).toList())
                .put("series", drawn)
                .line()
                .strip();
    }
}
