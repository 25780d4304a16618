package sadvise.slurm;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import sadvise.slurm.text.Lines;
import sadvise.slurm.text.Row;

/** Cuts the output of {@code sacct --parsable} into rows, by counting a delimiter that no cell can hold. */
final class Frames {
    private static final int MAX_ROW_CHARS = 16 << 20;

    private Frames() {}

    /** Returns what is wrong with the output, or nothing if it is whole rows. */
    static String read(InputStream output, String delimiter, int width, Consumer<Row> rows) throws IOException {
        Lines lines = Lines.exact(output, MAX_ROW_CHARS);
        List<String> cells = new ArrayList<>();
        StringBuilder cell = new StringBuilder();
        for (String line = lines.next(); line != null; line = lines.next()) {
            int from = 0;
            for (int at = line.indexOf(delimiter); at >= 0; at = line.indexOf(delimiter, from)) {
                cells.add(cell.append(line, from, at).toString());
                cell.setLength(0);
                from = at + delimiter.length();
            }
            if (cells.size() == width && from == line.length()) {
                rows.accept(new Row(lines.number(), List.copyOf(cells)));
                cells.clear();
            } else if (cells.isEmpty() || cells.size() >= width || cell.length() > MAX_ROW_CHARS) {
                output.transferTo(OutputStream.nullOutputStream());
                return "is not in the form asked for, at line " + lines.number();
            } else {
                cell.append(line, from, line.length()).append('\n');
            }
        }
        return cells.isEmpty() ? "" : "stops in the middle of a row";
    }
}
