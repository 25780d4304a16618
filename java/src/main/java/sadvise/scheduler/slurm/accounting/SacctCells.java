package sadvise.scheduler.slurm.accounting;

import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import sadvise.job.Memory;
import sadvise.scheduler.slurm.text.SlurmValues;
import sadvise.scheduler.slurm.text.Timestamps;
import sadvise.scheduler.slurm.text.TresList;

/** One row's cells by field. A figure is null where sacct had none, and a cell that holds something else is invalid. */
final class SacctCells {
    private static final Set<String> ABSENT = Set.of("", "-", "unknown", "none", "invalid", "n/a", "na", "nan", "null");

    /** Where each field is in the rows of one table. */
    static final class Positions {
        private final int[] indexes = new int[SacctField.values().length];
        private final List<String> names;

        private final boolean aligned;

        Positions(List<String> names, boolean aligned) {
            this.aligned = aligned;
            this.names = names;
            Arrays.fill(indexes, -1);
            for (int i = names.size() - 1; i >= 0; i--) {
                SacctField field = SacctField.named(names.get(i));
                if (field != null) {
                    indexes[slot(field)] = i;
                }
            }
        }

        boolean has(SacctField field) {
            return indexOf(field) >= 0;
        }

        private int indexOf(SacctField field) {
            return indexes[slot(field)];
        }

        int width() {
            return names.size();
        }

        @SuppressWarnings("EnumOrdinal") // An EnumMap would box on every cell.
        private static int slot(SacctField field) {
            return field.ordinal();
        }
    }

    private final Positions positions;
    private final List<String> cells;

    SacctCells(Positions positions, List<String> cells) {
        this.positions = positions;
        this.cells = cells;
    }

    boolean has(SacctField field) {
        return positions.has(field);
    }

    /** The cell as it was written; empty if there is no such column. */
    String raw(SacctField field) {
        int index = positions.indexOf(field);
        return index < 0 ? "" : cells.get(index);
    }

    String text(SacctField field) {
        return raw(field).strip();
    }

    boolean isEmpty(SacctField field) {
        return text(field).isEmpty();
    }

    /** Whether a fixed-width column cut the cell short. */
    boolean isCut(SacctField field) {
        return positions.aligned && text(field).endsWith("+");
    }

    /** A list without the entry, if any, that a fixed-width column cut short. */
    TresList tres(SacctField field) {
        String text = text(field);
        return new TresList(text.endsWith("+") ? text.substring(0, Math.max(0, text.lastIndexOf(','))) : text);
    }

    @Nullable
    Integer count(SacctField field) throws UnreadableRow {
        return read(field, SlurmValues::count, "a number");
    }

    /** A count, or the lower end of a range. */
    @Nullable
    Integer least(SacctField field) throws UnreadableRow {
        return text(field).indexOf('-') > 0 ? SlurmValues.least(text(field)) : count(field);
    }

    @Nullable
    Memory size(SacctField field) throws UnreadableRow {
        String text = text(field);
        // Slurm's marker for "no value" comes out as 16? or as a number of twenty digits.
        return text.endsWith("?") || (text.length() > 17 && Character.isDigit(text.charAt(0)))
                ? null
                : read(field, SlurmValues::size, "a size");
    }

    @Nullable
    Duration duration(SacctField field) throws UnreadableRow {
        String text = text(field);
        // From ten days up, a fixed-width column has no room for the seconds.
        if (text.endsWith(":+") && text.contains("-")) {
            return SlurmValues.duration(text.substring(0, text.length() - 2));
        }
        // A counter that wrapped comes out as billions of days.
        if (text.indexOf('-') > 8 && Character.isDigit(text.charAt(0))) {
            return null;
        }
        return read(field, SlurmValues::duration, "a length of time");
    }

    @Nullable
    Instant instant(SacctField field) throws UnreadableRow {
        try {
            return read(field, Timestamps::parse, "a date and time");
        } catch (UnreadableRow odd) {
            throw text(field).contains("/")
                    ? invalid(
                            field,
                            "a date that can be read: day and month are ambiguous, so save dates as 2025-01-31T14:00:00")
                    : odd;
        }
    }

    UnreadableRow invalid(SacctField field, String expected) {
        String column = positions.names.get(positions.indexOf(field)).strip();
        return new UnreadableRow(
                SlurmValues.excerpt(column, 30) + " '" + SlurmValues.excerpt(text(field), 40) + "' is not " + expected);
    }

    private <T> @Nullable T read(SacctField field, Function<String, @Nullable T> reader, String expected)
            throws UnreadableRow {
        String text = text(field);
        if (text.isEmpty()) {
            return null;
        }
        T value = reader.apply(text);
        if (value == null && !isAbsent(text) && !text.endsWith("+")) {
            throw invalid(field, expected);
        }
        return value;
    }

    static boolean isAbsent(String text) {
        // Both sacct and spreadsheets print hash signs for a date that its column has no room for.
        return ABSENT.contains(text.toLowerCase(Locale.ROOT)) || text.startsWith("###");
    }

    static boolean isInstant(String text) {
        return isAbsent(text) || Timestamps.parse(text) != null;
    }

    static boolean isUnlimited(String text) {
        return text.equalsIgnoreCase("UNLIMITED") || text.equalsIgnoreCase("INFINITE");
    }

    static boolean isInherited(String text) {
        return text.regionMatches(true, 0, "Partition", 0, 9);
    }
}
