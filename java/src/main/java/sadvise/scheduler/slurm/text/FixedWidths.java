package sadvise.scheduler.slurm.text;

import java.util.ArrayList;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The widths of a table's columns, as far as its padding shows them. sinfo cuts a value to its column's width and
 * leaves no mark, so a value is known to be whole only where its column had room to spare.
 */
public final class FixedWidths {
    /** The width that {@code sinfo --Format} gives a column, with no space after it. */
    private static final int DEFAULT_WIDTH = 20;

    private static final int UNBOUNDED = Integer.MAX_VALUE;

    /** A line of the table, which may be its header. */
    public record Line(String text, List<String> cells) {}

    /** Where the values of a column start and end. */
    private record Extent(IntSummaryStatistics starts, IntSummaryStatistics ends) {
        int from() {
            return starts.getMin();
        }

        int to() {
            return ends.getMax();
        }

        boolean isRightAligned() {
            return starts.getMax() > from();
        }
    }

    private final int[] widths;

    private FixedWidths(IntStream widths) {
        this.widths = widths.toArray();
    }

    static FixedWidths ofDelimited(List<Line> lines, int columns) {
        List<List<String>> cells = IntStream.range(0, columns)
                .mapToObj(i -> lines.stream().map(line -> line.cells().get(i)).toList())
                .toList();
        boolean padded = cells.stream()
                .anyMatch(column -> areEquallyLong(column.stream())
                        && !areEquallyLong(column.stream().map(String::strip)));
        return new FixedWidths(cells.stream()
                .mapToInt(column -> !padded || !areEquallyLong(column.stream())
                        ? UNBOUNDED
                        : column.stream()
                                .filter(cell -> !cell.startsWith("  ") && !cell.endsWith("  "))
                                .mapToInt(cell -> cell.strip().length())
                                .max()
                                .orElse(UNBOUNDED)));
    }

    static FixedWidths ofAligned(List<Line> lines, int columns) {
        List<Extent> extents = extents(lines, columns);
        boolean padded = lines.stream()
                .anyMatch(line -> line.text().contains("  ") || line.text().startsWith(" "));
        boolean byDefault = IntStream.range(0, columns)
                .allMatch(i -> extents.get(i).from() == i * DEFAULT_WIDTH
                        && extents.get(i).to() <= (i + 1) * DEFAULT_WIDTH);
        int lineEnd =
                lines.stream().mapToInt(line -> line.text().length()).min().orElse(0);
        return new FixedWidths(IntStream.range(0, columns)
                .map(i -> byDefault ? DEFAULT_WIDTH : padded ? width(extents, i, lineEnd) : UNBOUNDED));
    }

    /** Whether a value leaves no room in its column, so that it may be the start of a longer one. */
    public boolean mayBeCut(int column, String value) {
        return value.strip().length() >= widths[column];
    }

    /** The least width that a column can have had. The spaces between two columns may be the padding of either. */
    private static int width(List<Extent> extents, int index, int lineEnd) {
        Extent own = extents.get(index);
        boolean isLast =
                index == extents.size() - 1 || extents.get(index + 1).starts().getCount() == 0;
        int after = (isLast ? lineEnd : extents.get(index + 1).from()) - own.to();
        int before = own.from() - (index == 0 ? -1 : extents.get(index - 1).to());
        // Lines that run into the next column, or end unevenly, show that no width was set.
        if (own.starts().getCount() == 0 || after < 0) {
            return UNBOUNDED;
        }
        boolean unpadded = isLast && after == 0 && own.ends().getMin() == own.to();
        boolean roomAfter = !own.isRightAligned()
                && (unpadded || (after > 1 && (isLast || !extents.get(index + 1).isRightAligned())));
        boolean roomBefore = before > 1 && (index == 0 || extents.get(index - 1).isRightAligned());
        return roomAfter || roomBefore ? UNBOUNDED : own.to() - own.from();
    }

    private static List<Extent> extents(List<Line> lines, int columns) {
        List<Extent> extents = new ArrayList<>();
        for (int i = 0; i < columns; i++) {
            extents.add(new Extent(new IntSummaryStatistics(), new IntSummaryStatistics()));
        }
        for (Line line : lines) {
            int from = 0;
            for (int i = 0; i < columns; i++) {
                String cell = line.cells().get(i).strip();
                int at = cell.isEmpty() ? -1 : line.text().indexOf(cell, from);
                if (at >= 0) {
                    from = at + cell.length();
                    extents.get(i).starts().accept(at);
                    extents.get(i).ends().accept(from);
                }
            }
        }
        return extents;
    }

    private static boolean areEquallyLong(Stream<String> cells) {
        return cells.mapToInt(String::length).distinct().count() == 1;
    }
}
