package sadvise.slurm.accounting;

import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import sadvise.job.Memory;
import sadvise.slurm.text.Moments;
import sadvise.slurm.text.TresList;
import sadvise.slurm.text.Values;

/** One row's cells by field. A figure is null where sacct had none, and a cell that holds something else is odd. */
final class Cells {
    private static final Set<String> ABSENT = Set.of("", "-", "unknown", "none", "invalid", "n/a", "na", "nan", "null");

    /** Where each field is in the rows of one table. */
    static final class Positions {
        private final int[] indexes = new int[Field.values().length];
        private final List<String> names;

        Positions(List<String> names) {
            this.names = names;
            Arrays.fill(indexes, -1);
            for (int i = names.size() - 1; i >= 0; i--) {
                Field field = Field.named(names.get(i));
                if (field != null) {
                    indexes[slot(field)] = i;
                }
            }
        }

        boolean has(Field field) {
            return indexOf(field) >= 0;
        }

        private int indexOf(Field field) {
            return indexes[slot(field)];
        }

        int width() {
            return names.size();
        }

        @SuppressWarnings("EnumOrdinal") // An EnumMap would box on every cell.
        private static int slot(Field field) {
            return field.ordinal();
        }
    }

    private final Positions positions;
    private final List<String> cells;

    Cells(Positions positions, List<String> cells) {
        this.positions = positions;
        this.cells = cells;
    }

    boolean has(Field field) {
        return positions.has(field);
    }

    /** The cell as it was written; empty if there is no such column. */
    String raw(Field field) {
        int index = positions.indexOf(field);
        return index < 0 ? "" : cells.get(index);
    }

    String text(Field field) {
        return raw(field).strip();
    }

    boolean isEmpty(Field field) {
        return text(field).isEmpty();
    }

    /** A list without the entry, if any, that a fixed-width column cut short. */
    TresList tres(Field field) {
        String text = text(field);
        return new TresList(text.endsWith("+") ? text.substring(0, Math.max(0, text.lastIndexOf(','))) : text);
    }

    @Nullable
    Integer count(Field field) throws OddRow {
        return read(field, Values::count, "a number");
    }

    /** A count, or the lower end of a range. */
    @Nullable
    Integer least(Field field) throws OddRow {
        return text(field).indexOf('-') > 0 ? Values.least(text(field)) : count(field);
    }

    @Nullable
    Memory size(Field field) throws OddRow {
        String text = text(field);
        // Slurm's marker for "no value" comes out as 16? or as a number of twenty digits.
        return text.endsWith("?") || (text.length() > 17 && Character.isDigit(text.charAt(0)))
                ? null
                : read(field, Values::size, "a size");
    }

    @Nullable
    Duration duration(Field field) throws OddRow {
        String text = text(field);
        // From ten days up, a fixed-width column has no room for the seconds.
        if (text.endsWith(":+") && text.contains("-")) {
            return Values.duration(text.substring(0, text.length() - 2));
        }
        return read(field, Values::duration, "a length of time");
    }

    @Nullable
    Instant instant(Field field) throws OddRow {
        try {
            return read(field, Moments::parse, "a date and time");
        } catch (OddRow odd) {
            throw text(field).contains("/")
                    ? odd(
                            field,
                            "a date that can be read: day and month are ambiguous, so save dates as 2025-01-31T14:00:00")
                    : odd;
        }
    }

    OddRow odd(Field field, String expected) {
        String column = positions.names.get(positions.indexOf(field)).strip();
        return new OddRow(Values.excerpt(column, 30) + " '" + Values.excerpt(text(field), 40) + "' is not " + expected);
    }

    private <T> @Nullable T read(Field field, Function<String, @Nullable T> reader, String expected) throws OddRow {
        String text = text(field);
        if (text.isEmpty()) {
            return null;
        }
        T value = reader.apply(text);
        if (value == null && !isAbsent(text) && !text.endsWith("+")) {
            throw odd(field, expected);
        }
        return value;
    }

    static boolean isAbsent(String text) {
        return ABSENT.contains(text.toLowerCase(Locale.ROOT));
    }

    static boolean isInstant(String text) {
        return isAbsent(text) || Moments.parse(text) != null;
    }

    static boolean isUnlimited(String text) {
        return text.equalsIgnoreCase("UNLIMITED") || text.equalsIgnoreCase("INFINITE");
    }

    static boolean isInherited(String text) {
        return text.regionMatches(true, 0, "Partition", 0, 9);
    }
}
