package sadvise.rule.script;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import sadvise.script.shell.ShellCommand;
import sadvise.script.shell.ShellWord;
import sadvise.script.text.Words;

/**
 * A place where a script says how many threads or ranks to start.
 *
 * @param name the program and flag, or the variable, fit to be shown
 * @param command where it is written
 * @param call the command that it belongs to; null for a variable that is set for all that follow
 */
public record ParallelCount(
        String name,
        ShellWord value,
        ShellCommand command,
        @Nullable ProgramCall call) {
    private static final Pattern PLAIN_NAME = Pattern.compile("[\\w.+-]{1,32}");

    public int line() {
        return command.line();
    }

    /** The number, if it is known before the job runs. */
    public @Nullable Integer literal() {
        return Words.number(value.text());
    }

    /** The number, or 0. */
    public int number() {
        return Objects.requireNonNullElse(literal(), 0);
    }

    /** Whether a flag gives it, not a variable. */
    public boolean isFlag() {
        return name.indexOf(' ') >= 0;
    }

    public boolean isLaunched() {
        return call != null && call.isLaunched();
    }

    /** The first of the largest counts, of which there must be one. */
    public static ParallelCount largest(List<ParallelCount> counts) {
        return Collections.max(counts, Comparator.comparingInt(ParallelCount::number));
    }

    /** The counts that any of these flags give, as {@code -t 8}, {@code -t8} or {@code --threads=8}. */
    public static List<ParallelCount> find(
            String program, List<String> flags, List<ShellWord> words, ProgramCall call) {
        List<ParallelCount> counts = new ArrayList<>(0);
        for (int i = 0; i < words.size() && !flags.isEmpty(); i++) {
            for (String flag : flags) {
                ShellWord value = valueOf(flag, words, i);
                if (value != null) {
                    counts.add(new ParallelCount(shown(program) + " " + flag, value, call.command(), call));
                }
            }
        }
        return counts;
    }

    private static @Nullable ShellWord valueOf(String flag, List<ShellWord> words, int at) {
        ShellWord word = words.get(at);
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
        return flag.length() == 2 && (Character.isDigit(next) || next == ShellWord.UNKNOWN)
                ? word.from(flag.length())
                : null;
    }

    private static String shown(String program) {
        return PLAIN_NAME.matcher(program).matches() ? program : "a program's";
    }
}
