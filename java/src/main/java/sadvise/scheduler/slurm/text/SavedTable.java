package sadvise.scheduler.slurm.text;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The rows of a saved table, whatever its delimiter. Blank lines, comments, rules and repeated headers are passed over. */
public final class SavedTable {
    /** How far down a header, or the rows that show a shape, are looked for. */
    public static final int HEAD_LINES = 200;

    private static final int MAX_LINES_IN_ROW = 500;
    private static final int MAX_ROW_CHARS = 1 << 20;

    private final LineReader lines;
    private final TableHeader heading;
    private final RowSplitter shape;
    private final String header;
    private final boolean endsInLines;

    private SavedTable(LineReader lines, TableHeader heading, String header) {
        this.lines = lines;
        this.heading = heading;
        this.header = header;
        this.shape = heading.shape();
        this.endsInLines = heading.columns().get(heading.columns().size() - 1).content() == Column.Content.LINES;
    }

    /** Finds the header, or else takes the given names. Takes no line if there is no table. */
    public static Optional<SavedTable> find(LineReader lines, ColumnNames vocabulary, @Nullable List<String> names)
            throws IOException {
        List<String> head = lines.peek(HEAD_LINES);
        for (int i = 0; i < head.size(); i++) {
            String below = head.stream()
                    .skip(i + 1L)
                    .filter(line -> !line.isBlank())
                    .findFirst()
                    .orElse("");
            TableHeader heading = TableHeader.ofHeader(head.get(i), below, vocabulary);
            // A header with rows above it is where a spreadsheet's sort has put it.
            if (heading != null) {
                int above = head.subList(0, i).stream().anyMatch(heading::isRow) ? 0 : i + 1;
                for (int taken = 0; taken < above; taken++) {
                    lines.next();
                }
                return Optional.of(new SavedTable(lines, heading, head.get(i)));
            }
        }
        return Optional.ofNullable(names == null ? null : TableHeader.ofNames(names, head, vocabulary))
                .map(heading -> new SavedTable(lines, heading, ""));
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
        return heading.names();
    }

    public @Nullable TableRow next() throws IOException {
        String line = lines.next();
        while (line != null && (line.equals(header) || (isFiller(line) && !heading.isRow(line)))) {
            line = lines.next();
        }
        if (line == null) {
            return null;
        }
        int number = lines.number();
        List<String> pieces = shape.split(line);
        List<String> cells = shape.fit(pieces);
        if ((cells == null || endsInLines) && continues(lines.peek()) && shape.breaksInText(pieces)) {
            cells = joinedFrom(line);
        } else if (cells == null && !lines.endedInMidLine()) {
            cells = shape.pad(pieces);
        }
        return new TableRow(number, cells == null ? List.of() : cells);
    }

    private @Nullable List<String> joinedFrom(String first) throws IOException {
        StringBuilder text = new StringBuilder(first);
        int pieces = shape.split(first).size();
        for (int count = 1;
                count < MAX_LINES_IN_ROW && text.length() < MAX_ROW_CHARS && continues(lines.peek());
                count++) {
            String line = Objects.requireNonNull(lines.next());
            text.append('\n').append(line);
            int more = shape.split(line).size() - 1;
            pieces += more;
            if (!endsInLines && more > 0 && pieces >= names().size() && heading.isRow(text.toString())) {
                break;
            }
        }
        return shape.fit(shape.split(text.toString().stripTrailing()));
    }

    private boolean continues(@Nullable String line) {
        if (line == null || line.equals(header)) {
            return false;
        }
        List<String> pieces = shape.split(line);
        Column first = heading.columns().get(0);
        boolean opensWithKey = pieces.size() > 1
                && first.content() == Column.Content.KEY
                && first.fits().test(pieces.get(0).strip());
        return !opensWithKey && !heading.isRow(line);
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
