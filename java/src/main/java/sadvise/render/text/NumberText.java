package sadvise.render.text;

import java.util.Locale;
import org.jspecify.annotations.Nullable;
import sadvise.estimate.Resource;

/** Figures as people read them. An unknown one is a dash. */
public final class NumberText {
    static final String UNKNOWN = "-";

    private NumberText() {}

    public static String memory(@Nullable Double mib) {
        return mib == null ? UNKNOWN : Resource.MEMORY.format(mib);
    }

    public static String time(@Nullable Double seconds) {
        return seconds == null ? UNKNOWN : Resource.TIME.format(seconds);
    }

    public static String percent(@Nullable Double share) {
        return share == null ? UNKNOWN : share > 0 && share < 0.005 ? "<1%" : Math.round(100 * share) + "%";
    }

    /** With a decimal under ten, and commas between thousands. String.format is too slow in a cold JVM for a long table. */
    public static String amount(@Nullable Double value) {
        if (value == null) {
            return UNKNOWN;
        }
        long tenths = Math.round(Math.abs(value) * 10);
        String sign = value < 0 && tenths > 0 ? "-" : "";
        if (tenths == 0 && value > 0) {
            return "<0.1";
        }
        return sign
                + (tenths < 100 && tenths % 10 != 0
                        ? tenths / 10 + "." + tenths % 10
                        : count(Math.round(Math.abs(value))));
    }

    public static String count(long value) {
        StringBuilder digits = new StringBuilder(Long.toString(value));
        for (int at = digits.length() - 3; at > 0; at -= 3) {
            digits.insert(at, ',');
        }
        return digits.toString();
    }

    public static String count(long value, String noun) {
        return count(value) + " " + noun + (value == 1 ? "" : "s");
    }

    public static String kinds(int count) {
        return count(count, "kind") + " of job";
    }

    static String decimal(int places, double value) {
        return String.format(Locale.ROOT, "%." + places + "f", value);
    }

    /** With one decimal, for shares that are compared. */
    static String exactPercent(double share) {
        return decimal(1, 100 * share) + "%";
    }
}
