package sadvise.scheduler.slurm.text;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A table's columns and the shape of its lines, as found from its header or from names that the user gave. */
record TableHeader(List<String> names, List<Column> columns, RowSplitter shape) {
    private static final int MAX_COLUMNS = 300;
    private static final int MAX_HEADER_CHARS = 20_000;
    private static final int SAMPLE_LINES = 20;
    private static final Pattern GAP = Pattern.compile("[^\\p{L}\\p{N}\" ]+");
    private static final Pattern COMMAND = Pattern.compile("\\b(?:sacct|sinfo|sacctmgr) |\\w=\\w+,");

    /** The heading that a line states, or null if it is no header. */
    static @Nullable TableHeader ofHeader(String line, String below, ColumnNames vocabulary) {
        if (line.length() > MAX_HEADER_CHARS || COMMAND.matcher(line).find()) {
            return null;
        }
        TableHeader best = null;
        for (String delimiter : delimiters(line)) {
            List<String> names = new ArrayList<>(new DelimitedRowSplitter(delimiter, List.of()).split(line));
            while (!names.isEmpty() && names.get(names.size() - 1).isBlank()) {
                names.remove(names.size() - 1);
            }
            List<Column> columns = columns(names, vocabulary);
            best = better(
                    best, new TableHeader(names, columns, new DelimitedRowSplitter(delimiter, columns)), vocabulary);
        }
        if (best != null) {
            return best;
        }
        AlignedRowSplitter shape = AlignedRowSplitter.isRule(below) && below.length() <= MAX_HEADER_CHARS
                ? AlignedRowSplitter.underRule(below)
                : AlignedRowSplitter.underHeader(line);
        List<String> names = shape.fit(shape.split(line));
        if (names == null) {
            return null;
        }
        // A title may hold a column's name among its words.
        boolean mostlyKnown = AlignedRowSplitter.isRule(below) || 2 * vocabulary.known(names) >= names.size();
        return mostlyKnown ? better(null, new TableHeader(names, columns(names, vocabulary), shape), vocabulary) : null;
    }

    /** The heading under which most of the lines fit the named columns, or null if none does. */
    static @Nullable TableHeader ofNames(List<String> names, List<String> lines, ColumnNames vocabulary) {
        if (names.size() > MAX_COLUMNS || !vocabulary.isHeader(names)) {
            return null;
        }
        List<String> rows = lines.stream()
                .filter(line -> !SavedTable.isFiller(line) && line.length() <= MAX_HEADER_CHARS)
                .toList();
        List<String> sample = rows.stream().limit(SAMPLE_LINES).toList();
        List<Column> columns = columns(names, vocabulary);
        List<RowSplitter> shapes = new ArrayList<>();
        delimiters(String.join(" ", sample))
                .forEach(delimiter -> shapes.add(new DelimitedRowSplitter(delimiter, columns)));
        shapes.add(AlignedRowSplitter.betweenGaps(rows, names.size()));
        TableHeader best = null;
        long most = 0;
        for (RowSplitter shape : shapes) {
            TableHeader heading = new TableHeader(names, columns, shape);
            long count = sample.stream().filter(heading::isRow).count();
            if (count > most) {
                best = heading;
                most = count;
            }
        }
        return best;
    }

    /** Whether a line is a whole row, with a fitting cell in each column. */
    boolean isRow(String line) {
        List<String> pieces = shape.split(line);
        List<String> fitted = shape.fit(pieces);
        List<String> cells = fitted != null ? fitted : shape.pad(pieces);
        return cells != null
                && IntStream.range(0, cells.size())
                        .allMatch(i -> columns.get(i).fits().test(cells.get(i).strip()));
    }

    private static @Nullable TableHeader better(@Nullable TableHeader best, TableHeader other, ColumnNames vocabulary) {
        boolean usable = other.names.size() <= MAX_COLUMNS && vocabulary.isHeader(other.names);
        return usable && (best == null || vocabulary.known(other.names) > vocabulary.known(best.names)) ? other : best;
    }

    private static List<Column> columns(List<String> names, ColumnNames vocabulary) {
        return names.stream()
                .map(name -> Objects.requireNonNullElse(vocabulary.column(name), Column.ANY))
                .toList();
    }

    /** The likely delimiters. The commonest runs of punctuation come first, so that "|#" wins over "|". */
    private static Set<String> delimiters(String text) {
        Map<String, Long> counts = GAP.matcher(text)
                .results()
                .collect(Collectors.groupingBy(MatchResult::group, TreeMap::new, Collectors.counting()));
        Set<String> delimiters = new LinkedHashSet<>();
        counts.entrySet().stream()
                .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
                .limit(3)
                .forEach(gap -> delimiters.add(gap.getKey()));
        delimiters.addAll(List.of("|", ";", "\t", ","));
        return delimiters;
    }
}
