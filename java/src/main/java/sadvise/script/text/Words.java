package sadvise.script.text;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Cuts text into words. */
public final class Words {
    private Words() {}

    /** White space as C knows it, which leaves out the no-break space. */
    public static boolean isSpace(char c) {
        return c == ' ' || (c >= '\t' && c <= '\r');
    }

    public static List<String> split(String text) {
        return splitAt(text, c -> isSpace((char) c));
    }

    /** The parts between separators, without empty ones. */
    public static List<String> split(String text, char separator) {
        List<String> parts = new ArrayList<>();
        for (int start = 0; start < text.length(); ) {
            int found = text.indexOf(separator, start);
            int end = found < 0 ? text.length() : found;
            if (end > start) {
                parts.add(text.substring(start, end));
            }
            start = end + 1;
        }
        return parts;
    }

    /** The parts between the characters that satisfy a test, without empty ones. */
    public static List<String> splitAt(String text, IntPredicate isSeparator) {
        List<String> parts = new ArrayList<>();
        int start = 0;
        for (int i = 0; i <= text.length(); i++) {
            if (i == text.length() || isSeparator.test(text.charAt(i))) {
                if (i > start) {
                    parts.add(text.substring(start, i));
                }
                start = i + 1;
            }
        }
        return parts;
    }

    /** Every word of a script is tested like this, and a stream for each costs more than all else that is done with it. */
    public static boolean anyChar(String text, IntPredicate test) {
        for (int i = 0; i < text.length(); i++) {
            if (test.test(text.charAt(i))) {
                return true;
            }
        }
        return false;
    }

    public static String baseName(String path) {
        return path.substring(path.lastIndexOf('/') + 1);
    }

    /** A plain whole number of at most nine digits, or null. */
    public static @Nullable Integer number(String text) {
        boolean plain = !text.isEmpty() && text.length() <= 9 && !anyChar(text, c -> c < '0' || c > '9');
        return plain ? Integer.valueOf(text) : null;
    }

    /** The text before the first separator, or all of it if there is none. */
    public static String before(String text, char separator) {
        int at = text.indexOf(separator);
        return at < 0 ? text : text.substring(0, at);
    }

    /** A table that is written as words of the form {@code name=value}. */
    public static Map<String, String> pairs(String text) {
        return split(text).stream()
                .collect(Collectors.toUnmodifiableMap(
                        pair -> before(pair, '='), pair -> pair.substring(pair.indexOf('=') + 1)));
    }
}
