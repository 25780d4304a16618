package sadvise.scheduler.slurm.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Cells that are lined up with spaces, under a rule of dashes, under a header, or under nothing. */
final class AlignedRowSplitter implements RowSplitter {
    private static final Pattern WORD = Pattern.compile("\\S+");

    private record Span(int from, int to) {
        int distanceTo(MatchResult word) {
            return Math.max(from, word.start()) - Math.min(to, word.end());
        }
    }

    private final List<Span> spans;
    private final boolean exact;
    private final int width;

    private AlignedRowSplitter(List<Span> spans, boolean exact, int width) {
        this.spans = spans;
        this.exact = exact;
        this.width = width;
    }

    /** sacct and sacctmgr underline each column to its full width. */
    static AlignedRowSplitter underRule(String rule) {
        List<Span> spans = spansOf(rule);
        return new AlignedRowSplitter(spans, true, spans.size());
    }

    static AlignedRowSplitter underHeader(String header) {
        List<Span> spans = spansOf(header);
        return new AlignedRowSplitter(spans, false, spans.size());
    }

    /** Finds the columns between the gaps that all lines share. */
    static AlignedRowSplitter betweenGaps(List<String> lines, int width) {
        BitSet filled = new BitSet();
        lines.forEach(line -> WORD.matcher(line).results().forEach(word -> filled.set(word.start(), word.end())));
        List<Span> spans = new ArrayList<>();
        for (int from = filled.nextSetBit(0); from >= 0; from = filled.nextSetBit(filled.nextClearBit(from))) {
            spans.add(new Span(from, filled.nextClearBit(from)));
        }
        return spans.size() == width
                ? new AlignedRowSplitter(spans, true, width)
                : new AlignedRowSplitter(List.of(), false, width);
    }

    static boolean isRule(String line) {
        return line.contains("--") && line.chars().allMatch(c -> c == '-' || c == ' ');
    }

    @Override
    public List<String> split(String line) {
        if (exact) {
            // Slurm pads to a number of bytes, not characters.
            List<String> cells = cut(new String(line.getBytes(UTF_8), StandardCharsets.ISO_8859_1));
            if (cells != null) {
                return cells.stream()
                        .map(cell -> new String(cell.getBytes(StandardCharsets.ISO_8859_1), UTF_8))
                        .toList();
            }
            cells = cut(line);
            if (cells != null) {
                return cells;
            }
        }
        List<MatchResult> words = WORD.matcher(line).results().toList();
        if (!exact && runsTogether(words, line)) {
            return IntStream.range(0, width)
                    .mapToObj(i -> line.substring(
                                    Math.min(line.length(), spans.get(i).from()),
                                    i == width - 1
                                            ? line.length()
                                            : Math.min(
                                                    line.length(),
                                                    spans.get(i + 1).from()))
                            .strip())
                    .toList();
        }
        if (words.size() == width || spans.isEmpty() || words.size() > 4 * width) {
            return words.stream().map(MatchResult::group).toList();
        }
        List<String> cells = new ArrayList<>(Collections.nCopies(width, ""));
        for (MatchResult word : words) {
            int column = spans.indexOf(Collections.min(spans, Comparator.comparingInt(span -> span.distanceTo(word))));
            cells.set(column, (cells.get(column) + " " + word.group()).strip());
        }
        return cells;
    }

    @Override
    public @Nullable List<String> fit(List<String> pieces) {
        return pieces.size() == width ? pieces : null;
    }

    /**
     * {@code sinfo --Format} leaves no space after a value that fills its column. Then each value starts under the start
     * of its name, and some word runs on from one to the next.
     */
    private boolean runsTogether(List<MatchResult> words, String line) {
        if (spans.isEmpty() || words.size() > 4 * width) {
            return false;
        }
        List<Integer> starts = words.stream().map(MatchResult::start).toList();
        boolean joined = false;
        for (int i = 0; i < width; i++) {
            int from = spans.get(i).from();
            if (from >= line.length() || line.charAt(from) == ' ') {
                return false;
            }
            joined |= !starts.contains(from);
        }
        // With no widths set, a row has a word for each column, wherever the words fall.
        return joined && (words.size() < width || line.endsWith("  "));
    }

    private @Nullable List<String> cut(String line) {
        List<String> cells = new ArrayList<>();
        int gap = 0;
        for (Span span : spans) {
            int from = Math.min(span.from(), line.length());
            if (!line.substring(gap, from).isBlank()) {
                return null;
            }
            gap = Math.min(span.to(), line.length());
            cells.add(line.substring(from, gap).trim());
        }
        return line.substring(gap).isBlank() ? cells : null;
    }

    private static List<Span> spansOf(String line) {
        return WORD.matcher(line)
                .results()
                .map(word -> new Span(word.start(), word.end()))
                .toList();
    }
}
