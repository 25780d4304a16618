package sadvise.scheduler.slurm.text;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The rows of a saved table, whatever its delimiter. Blank lines, comments, rules and repeated headers are skipped. */
public final class SavedTable {
    /** How far down a header, or the rows that show the layout, are looked for. */
    public static final int HEAD_LINES = 200;

    private static final int MAX_LINES_IN_ROW = 500;
    private static final int MAX_ROW_CHARS = 1 << 20;

    private final LineReader lines;
    private final TableHeader layout;
    private final RowSplitter splitter;
    private final String header;
    private final boolean endsInLines;
    private String lastLine = "";

    private SavedTable(LineReader lines, TableHeader layout, String header) {
        this.lines = lines;
        this.layout = layout;
        this.header = header;
        this.splitter = layout.splitter();
        this.endsInLines = layout.columns().get(layout.columns().size() - 1).content() == Column.Content.LINES;
    }

    /** Finds the header, or else takes the given names. Takes no line if there is no table. */
    public static Optional<SavedTable> find(LineReader lines, ColumnNames columnNames, @Nullable List<String> names)
            throws IOException {
        List<String> head = lines.peek(HEAD_LINES);
        for (int i = 0; i < head.size(); i++) {
            String below = head.stream()
                    .skip(i + 1L)
                    .filter(line -> !line.isBlank())
                    .findFirst()
                    .orElse("");
            TableHeader layout = TableHeader.ofHeader(head.get(i), below, columnNames);
            // A header with rows above it is where a spreadsheet's sort has put it.
            if (layout != null) {
                int above = head.subList(0, i).stream().anyMatch(layout::isRow) ? 0 : i + 1;
                for (int taken = 0; taken < above; taken++) {
                    lines.next();
                }
                return Optional.of(new SavedTable(lines, layout, head.get(i)));
            }
        }
        return Optional.ofNullable(names == null ? null : TableHeader.ofNames(names, head, columnNames))
                .map(layout -> new SavedTable(lines, layout, ""));
    }

    /** Cuts lines before each header, for a file that holds the output of several commands. */
    public static List<String> sections(List<String> lines, List<ColumnNames> vocabularies) {
        List<String> sections = new ArrayList<>();
        int from = 0;
        for (int i = 1; i <= lines.size(); i++) {
            String line = i < lines.size() ? lines.get(i) : "";
            String below = i + 1 < lines.size() ? lines.get(i + 1) : "";
            // No header has a digit, and nearly every row has.
            if (i == lines.size()
                    || (!isFiller(line)
                            && line.chars().noneMatch(Character::isDigit)
                            && vocabularies.stream()
                                    .anyMatch(words -> TableHeader.ofHeader(line, below, words) != null))) {
                sections.add(String.join("\n", lines.subList(from, i)) + "\n");
                from = i;
            }
        }
        return sections;
    }

    public List<String> names() {
        return layout.names();
    }

    /** Whether spaces line the columns up, and no delimiter parts them. */
    public boolean isAligned() {
        return splitter instanceof AlignedRowSplitter;
    }

    /** The text of the row that {@link #next} gave last. */
    public String lastLine() {
        return lastLine;
    }

    /** The widths that the header and these rows show. */
    public FixedWidths widths(List<FixedWidths.Line> rows) {
        List<FixedWidths.Line> all = new ArrayList<>(rows);
        if (!header.isEmpty()) {
            all.add(new FixedWidths.Line(header, names()));
        }
        return isAligned() ? FixedWidths.ofAligned(all, names().size()) : FixedWidths.ofDelimited(all, names().size());
    }

    public @Nullable TableRow next() throws IOException {
        String line = lines.next();
        while (line != null && (line.equals(header) || (isFiller(line) && !layout.isRow(line)))) {
            line = lines.next();
        }
        if (line == null) {
            return null;
        }
        lastLine = line;
        int number = lines.number();
        List<String> pieces = splitter.split(line);
        List<String> cells = splitter.fit(pieces);
        if ((cells == null || endsInLines) && continues(lines.peek()) && splitter.breaksInText(pieces)) {
            cells = joinedFrom(line);
        } else if (cells == null && !lines.endedInMidLine()) {
            cells = splitter.pad(pieces);
        }
        return new TableRow(number, cells == null ? List.of() : cells);
    }

    private @Nullable List<String> joinedFrom(String first) throws IOException {
        StringBuilder text = new StringBuilder(first);
        int pieces = splitter.split(first).size();
        for (int count = 1;
                count < MAX_LINES_IN_ROW && text.length() < MAX_ROW_CHARS && continues(lines.peek());
                count++) {
            String line = Objects.requireNonNull(lines.next());
            text.append('\n').append(line);
            int more = splitter.split(line).size() - 1;
            pieces += more;
            if (!endsInLines && more > 0 && pieces >= names().size() && layout.isRow(text.toString())) {
                break;
            }
        }
        return splitter.fit(splitter.split(text.toString().stripTrailing()));
    }

    private boolean continues(@Nullable String line) {
        if (line == null || line.equals(header)) {
            return false;
        }
        List<String> pieces = splitter.split(line);
        Column first = layout.columns().get(0);
        boolean opensWithKey = pieces.size() > 1
                && first.content() == Column.Content.KEY
                && first.fits().test(pieces.get(0).strip());
        return !opensWithKey && !layout.isRow(line);
    }

    static boolean isFiller(String line) {
        if (line.startsWith("#")) {
            return true;
        }
        for (int i = 0; i < line.length(); i++) {
            if (Character.isLetterOrDigit(line.charAt(i))) {
                return false;
            }
        }
        return true;
    }
}
