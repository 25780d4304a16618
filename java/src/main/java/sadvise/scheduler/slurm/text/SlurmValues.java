package sadvise.scheduler.slurm.text;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import sadvise.job.Memory;

/** The numbers, sizes and lengths of time in Slurm's output. Each reader gives null for text that is not of its kind. */
public final class SlurmValues {
    /** Slurm prints its markers for "no value", near 2 to the 64th, as if they were sizes. */
    private static final double MAX_BYTES = 1L << 56;

    /** Slurm prints neither of these, but a spreadsheet does. */
    private static final Pattern GROUPED = Pattern.compile("[1-9]\\d{0,2}([ ,.'])\\d{3}(?:\\1\\d{3}){0,4}");

    private static final Pattern EXPONENT = Pattern.compile("\\d(?:[.,]\\d{1,17})?E\\+\\d{1,2}");

    private SlurmValues() {}

    public static List<String> split(String text, String delimiter) {
        List<String> parts = new ArrayList<>();
        int from = 0;
        for (int at = text.indexOf(delimiter); at >= 0; at = text.indexOf(delimiter, from)) {
            parts.add(text.substring(from, at));
            from = at + delimiter.length();
        }
        parts.add(text.substring(from));
        return parts;
    }

    /** A count, which Slurm may shorten to {@code 2K} or {@code 1.50K}. */
    public static @Nullable Integer count(String text) {
        double value = scaled(text, 1);
        return value < 0 || value > Integer.MAX_VALUE ? null : (int) Math.round(value);
    }

    /** A measured size, in bytes unless a unit follows. */
    public static @Nullable Memory size(String text) {
        return memory(scaled(text, 1));
    }

    /** A requested or configured size, in MiB unless a unit follows. */
    public static @Nullable Memory mebibytes(String text) {
        return memory(scaled(text, 1 << 20));
    }

    /** A length of time as {@code [D-]HH:MM:SS} or {@code MM:SS.mmm}. */
    public static @Nullable Duration duration(String text) {
        int dash = text.indexOf('-');
        long days = dash < 0 ? 0 : digits(text, 0, dash);
        int first = text.indexOf(':');
        int last = text.lastIndexOf(':');
        if (days < 0 || days > 100_000_000 || first < dash || first < 0) {
            return null;
        }
        long lead = digits(text, dash + 1, first);
        long middle = first == last ? 0 : digits(text, first + 1, last);
        double tail = decimal(text, last + 1, text.length());
        if (lead < 0 || middle < 0 || tail < 0 || lead > 1e9 || middle > 1e9 || tail > 1e9) {
            return null;
        }
        double seconds;
        if (first != last) {
            seconds = (lead * 60 + middle) * 60 + tail;
        } else {
            // Two parts are minutes and seconds, or after days, hours and minutes.
            seconds = (lead * 60 + tail) * (dash < 0 ? 1 : 60);
        }
        return Duration.ofMillis(days * 86_400_000 + Math.round(seconds * 1000));
    }

    /** A count, or the lower end of a range such as {@code 2-4}, which a job that waits may have asked for. */
    public static @Nullable Integer least(String text) {
        int dash = text.indexOf('-');
        return count(dash > 0 ? text.substring(0, dash) : text);
    }

    /** As {@link #mebibytes}, for a setting in which zero means that none is set or known. */
    public static @Nullable Memory positiveMebibytes(String text) {
        Memory size = mebibytes(text);
        return size == null || size.isZero() ? null : size;
    }

    /** The start of some text, made safe to quote in a message. */
    public static String excerpt(String text, int length) {
        String start = text.length() > length ? text.substring(0, length) + "..." : text;
        return start.replaceAll("[\\p{Cc}\\p{Cf}\\p{Cs}]", "?");
    }

    private static @Nullable Memory memory(double bytes) {
        return bytes < 0 || bytes > MAX_BYTES ? null : new Memory(Math.round(bytes));
    }

    private static double scaled(String text, long bareUnit) {
        if (text.isEmpty()) {
            return -1;
        }
        int power = 1 + "KMGTP".indexOf(Character.toUpperCase(text.charAt(text.length() - 1)));
        return power == 0 ? bare(text) * bareUnit : decimal(text, 0, text.length() - 1) * (1L << (10 * power));
    }

    private static double bare(String text) {
        if (text.length() < 4 || digits(text, 0, text.length()) >= 0) {
            return decimal(text, 0, text.length());
        }
        if (GROUPED.matcher(text).matches()) {
            return Double.parseDouble(text.replaceAll("\\D", ""));
        }
        return EXPONENT.matcher(text).matches()
                ? Double.parseDouble(text.replace(',', '.'))
                : decimal(text, 0, text.length());
    }

    /** Negative for anything but a number. A spreadsheet may have made its point a comma. */
    private static double decimal(String text, int from, int to) {
        int point = from;
        while (point < to && text.charAt(point) != '.' && text.charAt(point) != ',') {
            point++;
        }
        long whole = digits(text, from, point);
        long fraction = point == to ? 0 : digits(text, point + 1, to);
        if (whole < 0 || fraction < 0) {
            return -1;
        }
        // Before a unit, "1,024" could be one or a thousand.
        boolean doubtful = from == 0 && to - point == 4 && text.charAt(point) == ',';
        return doubtful ? -1 : fraction == 0 ? (double) whole : whole + fraction / Math.pow(10, to - point - 1);
    }

    /** The number that part of a text is, or -1 if that is not all digits. */
    public static long digits(String text, int from, int to) {
        if (to <= from || to - from > 18) {
            return -1;
        }
        long value = 0;
        for (int i = from; i < to; i++) {
            int digit = text.charAt(i) - '0';
            if (digit < 0 || digit > 9) {
                return -1;
            }
            value = value * 10 + digit;
        }
        return value;
    }
}
