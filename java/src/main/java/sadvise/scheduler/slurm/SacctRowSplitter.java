package sadvise.scheduler.slurm;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import sadvise.scheduler.slurm.text.TableRow;

/**
 * Cuts the output of {@code sacct --parsable} into rows, by counting a delimiter that no cell can hold. It works on
 * bytes, so that each of the hundreds of millions of cells in a site's history is copied only once.
 */
final class SacctRowSplitter {
    private static final int BUFFER_BYTES = 64 << 10;
    private static final int MAX_CELL_BYTES = 16 << 20;

    private final InputStream output;
    private final byte[] delimiter;
    private byte[] buffer = new byte[BUFFER_BYTES];
    private int position;
    private int limit;

    private SacctRowSplitter(InputStream output, String delimiter) {
        this.output = output;
        this.delimiter = delimiter.getBytes(UTF_8);
    }

    /** Returns what is wrong with the output, or nothing if it is whole rows. */
    static String read(InputStream output, String delimiter, int width, Consumer<TableRow> rows) throws IOException {
        String fault = new SacctRowSplitter(output, delimiter).rows(width, rows);
        // A command whose output is left unread never ends.
        output.transferTo(OutputStream.nullOutputStream());
        return fault;
    }

    private String rows(int width, Consumer<TableRow> rows) throws IOException {
        for (int number = 1; holds(1); number++) {
            List<String> cells = new ArrayList<>(width);
            while (cells.size() < width) {
                String cell = cell();
                if (cell == null) {
                    return cells.isEmpty() ? misshapen(number) : "stops in the middle of a row";
                }
                cells.add(cell);
            }
            // The first cell is an id, so a line break in it ends a line that is not sacct's.
            if (cells.get(0).contains("\n") || (holds(1) && buffer[position++] != '\n')) {
                return misshapen(number);
            }
            rows.accept(new TableRow(number, cells));
        }
        return "";
    }

    private static String misshapen(int row) {
        return "is not in the form asked for, at row " + row;
    }

    /** Takes the text up to the next delimiter. Null if the output ends first. */
    private @Nullable String cell() throws IOException {
        int searched = 0;
        while (holds(searched + delimiter.length)) {
            int last = limit - delimiter.length;
            int end = delimiterBetween(position + searched, last);
            if (end >= 0) {
                String cell = end == position ? "" : new String(buffer, position, end - position, UTF_8);
                position = end + delimiter.length;
                return cell;
            }
            searched = last + 1 - position;
        }
        return null;
    }

    private int delimiterBetween(int first, int last) {
        byte[] bytes = buffer;
        byte opening = delimiter[0];
        for (int at = first; at <= last; at++) {
            if (bytes[at] == opening
                    && Arrays.equals(bytes, at, at + delimiter.length, delimiter, 0, delimiter.length)) {
                return at;
            }
        }
        return -1;
    }

    /** Reads on until so many bytes are at hand, and returns whether the output had them. */
    private boolean holds(int count) throws IOException {
        while (limit - position < count) {
            if (limit == buffer.length) {
                makeRoom();
            }
            int read = output.read(buffer, limit, buffer.length - limit);
            if (read < 0) {
                return false;
            }
            limit += read;
        }
        return true;
    }

    private void makeRoom() throws IOException {
        if (position > 0) {
            System.arraycopy(buffer, position, buffer, 0, limit - position);
            limit -= position;
            position = 0;
        } else if (buffer.length < MAX_CELL_BYTES) {
            buffer = Arrays.copyOf(buffer, 2 * buffer.length);
        } else {
            throw new IOException("a cell is over " + (MAX_CELL_BYTES >> 20) + " MiB");
        }
    }
}
