package sadvise.scheduler.slurm.text;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Cells between delimiters. Slurm escapes nothing, so a row with too many pieces is matched against what each column
 * can hold. A spreadsheet's quotes are honoured only where they enclose a whole cell, since Slurm's own are plain text.
 */
final class DelimitedRowSplitter implements RowSplitter {
    private static final int MAX_EXTRA_PIECES = 500;

    private final String delimiter;
    private final List<Column> columns;
    private final boolean fromSpreadsheet;

    DelimitedRowSplitter(String delimiter, List<Column> columns) {
        this.delimiter = delimiter;
        this.columns = columns;
        this.fromSpreadsheet = List.of(",", ";", "\t").contains(delimiter);
    }

    @Override
    public List<String> split(String line) {
        List<String> pieces = pieces(line);
        // A spreadsheet that took the whole line for one cell may have quoted it.
        return pieces.size() == 1 && line.startsWith("\"") ? pieces(pieces.get(0)) : pieces;
    }

    private List<String> pieces(String line) {
        List<String> pieces = new ArrayList<>(columns.size() + 1);
        int from = 0;
        while (true) {
            int first = from;
            while (first < line.length() && line.charAt(first) == ' ') {
                first++;
            }
            int close = first < line.length() && line.charAt(first) == '"' ? closingQuote(line, first) : -1;
            int end = line.indexOf(delimiter, close < 0 ? from : close + 1);
            pieces.add(
                    close < 0
                            ? line.substring(from, end < 0 ? line.length() : end)
                            : line.substring(first + 1, close).replace("\"\"", "\""));
            if (end < 0) {
                return pieces;
            }
            from = end + delimiter.length();
        }
    }

    private int closingQuote(String line, int open) {
        int at = line.indexOf('"', open + 1);
        while (at >= 0 && line.startsWith("\"\"", at)) {
            at = line.indexOf('"', at + 2);
        }
        int after = at + 1;
        while (at >= 0 && after < line.length() && line.charAt(after) == ' ') {
            after++;
        }
        return at >= 0 && (after == line.length() || line.startsWith(delimiter, after)) ? at : -1;
    }

    @Override
    public @Nullable List<String> fit(List<String> pieces) {
        int width = columns.size();
        if (pieces.size() <= width) {
            return pieces.size() == width ? pieces : null;
        }
        int used = pieces.size();
        while (used > width && pieces.get(used - 1).isBlank()) {
            used--;
        }
        // Empty pieces at the end are the closing delimiter of --parsable, or empty cells pushed along by a name.
        for (int size : new TreeSet<>(List.of(used, Math.max(used, pieces.size() - 1), pieces.size()))) {
            List<String> cells = align(pieces.subList(0, size), width);
            if (cells != null && (size > width || !hasShifted(pieces))) {
                return cells;
            }
        }
        return used == width ? pieces.subList(0, width) : null;
    }

    /** Whether a name that holds the delimiter explains the surplus, although the cells also fit without that. */
    private boolean hasShifted(List<String> pieces) {
        return pieces.size() > columns.size() + 1 && !fromSpreadsheet && align(pieces, columns.size()) != null;
    }

    @Override
    public boolean breaksInText(List<String> pieces) {
        for (int width = Math.min(pieces.size(), columns.size()); width > 0; width--) {
            Column.Content content = columns.get(width - 1).content();
            if ((content == Column.Content.LINES || (content == Column.Content.TEXT && width < columns.size()))
                    && align(pieces, width) != null) {
                return true;
            }
        }
        return false;
    }

    @Override
    public @Nullable List<String> pad(List<String> pieces) {
        int lacking = columns.size() - pieces.size();
        // Slurm itself leaves nothing off, but a file may join outputs of which the older lack a last column of words.
        boolean lacksWord =
                lacking == 1 && columns.get(columns.size() - 1).fits().test("word");
        if (lacking < 1 || pieces.size() < 2 || !(fromSpreadsheet || lacksWord)) {
            return null;
        }
        List<String> padded = new ArrayList<>(pieces);
        padded.addAll(Collections.nCopies(lacking, ""));
        return align(padded, columns.size());
    }

    /** The pieces as cells of the first so many columns, or null. */
    private @Nullable List<String> align(List<String> pieces, int width) {
        if (pieces.size() < width || pieces.size() > width + MAX_EXTRA_PIECES) {
            return null;
        }
        String[] cells = new String[width];
        return place(pieces, cells, 0, 0, new BitSet()) ? Arrays.asList(cells) : null;
    }

    /** Gives each column from this one on its pieces. A pair of column and piece that failed once is not tried again. */
    private boolean place(List<String> pieces, String[] cells, int column, int piece, BitSet tried) {
        if (column == cells.length) {
            return piece == pieces.size();
        }
        int attempt = column * (MAX_EXTRA_PIECES + 1) + piece - column;
        if (tried.get(attempt)) {
            return false;
        }
        tried.set(attempt);
        int spare = stretches(columns.get(column)) ? pieces.size() - piece - (cells.length - column) : 0;
        for (int end = piece + 1; end <= piece + 1 + spare; end++) {
            if (column + 1 == cells.length
                    ? end < pieces.size()
                    : tried.get(attempt + MAX_EXTRA_PIECES + end - piece)) {
                continue;
            }
            cells[column] = String.join(delimiter, pieces.subList(piece, end));
            if (columns.get(column).fits().test(cells[column].strip())
                    && place(pieces, cells, column + 1, end, tried)) {
                return true;
            }
        }
        return false;
    }

    private boolean stretches(Column column) {
        return switch (column.content()) {
            case KEY, LIST -> delimiter.equals(",");
            case WORD -> false;
            case TEXT, LINES -> true;
        };
    }
}
