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

/** A table's columns and how its lines are split, as found from its header or from names that the user gave. */
record TableHeader(List<String> names, List<Column> columns, RowSplitter splitter) {
    private static final int MAX_COLUMNS = 300;
    private static final int MAX_HEADER_CHARS = 20_000;
    private static final int SAMPLE_LINES = 20;
    private static final Pattern GAP = Pattern.compile("[^\\p{L}\\p{N}\" ]+");
    private static final Pattern COMMAND = Pattern.compile("\\b(?:sacct|sinfo|sacctmgr) |\\w=\\w+,");

    /** The header on a line, or null if it is no header. */
    static @Nullable TableHeader ofHeader(String line, String below, ColumnNames columnNames) {
        if (line.length() > MAX_HEADER_CHARS || COMMAND.matcher(line).find()) {
            return null;
        }
        TableHeader best = null;
        for (String delimiter : delimiters(line)) {
            List<String> names = new ArrayList<>(new DelimitedRowSplitter(delimiter, List.of()).split(line));
            while (!names.isEmpty() && names.get(names.size() - 1).isBlank()) {
                names.remove(names.size() - 1);
            }
            List<Column> columns = columns(names, columnNames);
            best = better(
                    best, new TableHeader(names, columns, new DelimitedRowSplitter(delimiter, columns)), columnNames);
        }
        if (best != null) {
            return best;
        }
        AlignedRowSplitter splitter = AlignedRowSplitter.isRule(below) && below.length() <= MAX_HEADER_CHARS
                ? AlignedRowSplitter.underRule(below)
                : AlignedRowSplitter.underHeader(line);
        List<String> names = splitter.fit(splitter.split(line));
        if (names == null) {
            return null;
        }
        // A title may hold a column's name among its words.
        boolean mostlyKnown = AlignedRowSplitter.isRule(below) || 2 * columnNames.known(names) >= names.size();
        return mostlyKnown
                ? better(null, new TableHeader(names, columns(names, columnNames), splitter), columnNames)
                : null;
    }

    /** The layout under which most of the lines fit the named columns, or null if none does. */
    static @Nullable TableHeader ofNames(List<String> names, List<String> lines, ColumnNames columnNames) {
        if (names.size() > MAX_COLUMNS || !columnNames.isHeader(names)) {
            return null;
        }
        List<String> rows = lines.stream()
                .filter(line -> !SavedTable.isFiller(line) && line.length() <= MAX_HEADER_CHARS)
                .toList();
        List<String> sample = rows.stream().limit(SAMPLE_LINES).toList();
        List<Column> columns = columns(names, columnNames);
        List<RowSplitter> splitters = new ArrayList<>();
        delimiters(String.join(" ", sample))
                .forEach(delimiter -> splitters.add(new DelimitedRowSplitter(delimiter, columns)));
        splitters.add(AlignedRowSplitter.betweenGaps(rows, names.size()));
        TableHeader best = null;
        long most = 0;
        for (RowSplitter splitter : splitters) {
            TableHeader layout = new TableHeader(names, columns, splitter);
            long count = sample.stream().filter(layout::isRow).count();
            if (count > most) {
                best = layout;
                most = count;
            }
        }
        return best;
    }

    /** Whether a line is a whole row, with a fitting cell in each column. */
    boolean isRow(String line) {
        List<String> pieces = splitter.split(line);
        List<String> fitted = splitter.fit(pieces);
        List<String> cells = fitted != null ? fitted : splitter.pad(pieces);
        return cells != null
                && IntStream.range(0, cells.size())
                        .allMatch(i -> columns.get(i).fits().test(cells.get(i).strip()));
    }

    private static @Nullable TableHeader better(
            @Nullable TableHeader best, TableHeader other, ColumnNames columnNames) {
        boolean usable = other.names.size() <= MAX_COLUMNS && columnNames.isHeader(other.names);
        return usable && (best == null || columnNames.known(other.names) > columnNames.known(best.names))
                ? other
                : best;
    }

    private static List<Column> columns(List<String> names, ColumnNames columnNames) {
        return names.stream()
                .map(name -> Objects.requireNonNullElse(columnNames.column(name), Column.ANY))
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
