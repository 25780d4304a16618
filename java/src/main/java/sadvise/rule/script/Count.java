package sadvise.rule.script;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import sadvise.script.Words;
import sadvise.script.shell.Command;
import sadvise.script.shell.Word;

/**
 * A place where a script says how many threads or ranks to start.
 *
 * @param name the program and flag, or the variable, fit to be shown
 * @param command where it is written
 * @param invocation the command that it belongs to; null for a variable that is set for all that follow
 */
record Count(
        String name, Word value, Command command, @Nullable Invocation invocation) {
    private static final Pattern PLAIN_NAME = Pattern.compile("[\\w.+-]{1,32}");

    int line() {
        return command.line();
    }

    /** The number, if it is known before the job runs. */
    @Nullable
    Integer literal() {
        return Words.number(value.text());
    }

    /** The number, or 0. */
    int number() {
        return Objects.requireNonNullElse(literal(), 0);
    }

    /** Whether a flag gives it, not a variable. */
    boolean isFlag() {
        return name.indexOf(' ') >= 0;
    }

    boolean isLaunched() {
        return invocation != null && invocation.isLaunched();
    }

    /** The counts that any of these flags give, as {@code -t 8}, {@code -t8} or {@code --threads=8}. */
    static List<Count> find(String program, List<String> flags, List<Word> words, Invocation invocation) {
        List<Count> counts = new ArrayList<>(0);
        for (int i = 0; i < words.size() && !flags.isEmpty(); i++) {
            for (String flag : flags) {
                Word value = valueOf(flag, words, i);
                if (value != null) {
                    counts.add(new Count(shown(program) + " " + flag, value, invocation.command(), invocation));
                }
            }
        }
        return counts;
    }

    private static @Nullable Word valueOf(String flag, List<Word> words, int at) {
        Word word = words.get(at);
        String text = word.text();
        if (!text.startsWith(flag) || !(text.startsWith("-") || text.startsWith("+") || text.indexOf('=') > 0)) {
            return null;
        }
        if (text.length() == flag.length()) {
            return at + 1 < words.size() ? words.get(at + 1) : null;
        }
        char next = text.charAt(flag.length());
        if (next == '=') {
            return word.from(flag.length() + 1);
        }
        return flag.length() == 2 && (Character.isDigit(next) || next == Word.UNKNOWN)
                ? word.from(flag.length())
                : null;
    }

    private static String shown(String program) {
        return PLAIN_NAME.matcher(program).matches() ? program : "a program's";
    }
}
