package sadvise.rule.script.gpu;

import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import sadvise.script.shell.ShellWord;

/**
 * An option of a program, written as {@code --name value}, {@code --name=value} or Hydra's {@code name=value}.
 *
 * @param name in lower case, without the leading dashes, and with {@code _} for any other
 * @param typed the name as written; fit to be shown only once {@code name} has matched a known one
 * @param value null when another option or nothing follows
 */
record ProgramOption(String name, String typed, @Nullable ShellWord value) {
    /** The option that starts at a word, or null if the word is none. */
    static @Nullable ProgramOption at(List<ShellWord> words, int index) {
        ShellWord word = words.get(index);
        String text = word.text();
        int equals = text.indexOf('=');
        if (equals < 0 && !text.startsWith("-")) {
            return null;
        }
        String typed = equals < 0 ? text : text.substring(0, equals);
        int start = 0;
        while (start < Math.min(2, typed.length()) && (typed.charAt(start) == '-' || typed.charAt(start) == '+')) {
            start++;
        }
        ShellWord next = index + 1 < words.size() ? words.get(index + 1) : null;
        return new ProgramOption(
                typed.substring(start).replace('-', '_').toLowerCase(Locale.ROOT),
                typed,
                equals >= 0 ? word.from(equals + 1) : next == null || isFlag(next.text()) ? null : next);
    }

    private static boolean isFlag(String text) {
        return text.startsWith("-") && !text.equals("-1");
    }

    /** The value in lower case; empty if there is none. */
    String text() {
        return value == null ? "" : value.text().toLowerCase(Locale.ROOT);
    }

    /** The name without the groups before it, as {@code devices} of {@code trainer.devices}. */
    String lastName() {
        return name.substring(name.lastIndexOf('.') + 1);
    }

    /** The name as typed, without groups, which are the user's own words. */
    String shown() {
        return typed.substring(typed.lastIndexOf('.') + 1);
    }
}
