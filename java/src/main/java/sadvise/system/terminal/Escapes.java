package sadvise.system.terminal;

import java.util.regex.Pattern;

/** Keeps users' text from acting as anything but text. */
public final class Escapes {
    private static final Pattern PLAIN_WORD = Pattern.compile("[\\w@%+=:,./-]+");

    private Escapes() {}

    /** For a terminal or a log: control and direction characters are shown as escapes. */
    public static String text(String text) {
        if (text.chars().noneMatch(Escapes::acts)) {
            return text;
        }
        StringBuilder safe = new StringBuilder();
        text.chars()
                .forEach(c -> safe.append(
                        acts(c) ? String.format(c < 0x100 ? "\\x%02x" : "\\u%04x", c) : String.valueOf((char) c)));
        return safe.toString();
    }

    /** One word for a shell. */
    public static String shellWord(String word) {
        return PLAIN_WORD.matcher(word).matches() ? word : "'" + word.replace("'", "'\\''") + "'";
    }

    /** One cell for a spreadsheet, which would run text that starts like a formula. */
    public static String cell(String text) {
        return !text.isEmpty() && "=+-@\t\r".indexOf(text.charAt(0)) >= 0 ? "'" + text : text;
    }

    private static boolean acts(int c) {
        return Character.isISOControl(c) || (c >= 0x2028 && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069);
    }
}
