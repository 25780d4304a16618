package sadvise.render.export;

import java.util.List;
import org.apache.commons.csv.CSVFormat;
import sadvise.system.terminal.Escapes;

/** Writes one line of CSV, with cells that a terminal or a spreadsheet takes only as text. */
final class CsvLine {
    private CsvLine() {}

    static String of(List<String> cells) {
        return CSVFormat.DEFAULT.format(
                        cells.stream().map(Escapes::text).map(Escapes::cell).toArray()) + "\n";
    }
}
