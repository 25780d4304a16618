package sadvise.script.shell;

import java.util.Arrays;
import java.util.OptionalLong;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import sadvise.script.text.Words;

/** Removes a word's quotes and expands its simple variables and arithmetic. */
final class WordExpander {
    /** Longer values are unknown, so that a variable that doubles itself cannot fill the memory. */
    private static final int MAX_LENGTH = 4096;
    /** Likewise for all of a script's words together. */
    private static final int MAX_COPIED = 1 << 20;
    /** A longer default is unknown, so that defaults within defaults cannot fill the stack. */
    private static final int MAX_DEFAULT_LENGTH = 256;

    private final String script;
    private final Function<String, @Nullable ShellWord> variables;
    private final StringBuilder value = new StringBuilder();
    private final int[] sources = new int[MAX_LENGTH + 1];
    private int copied;

    WordExpander(String script, Function<String, @Nullable ShellWord> variables) {
        this.script = script;
        this.variables = variables;
    }

    static int nameEnd(String text, int from, int limit) {
        int at = from;
        while (at < limit && isNameCharacter(text.charAt(at))) {
            at++;
        }
        return at;
    }

    private static boolean isNameCharacter(char c) {
        return c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9');
    }

    ShellWord expand(int start, int end) {
        String raw = script.substring(start, end);
        if (!Words.anyChar(raw, c -> "$\"'\\`(".indexOf(c) >= 0)) {
            int[] offsets = new int[raw.length()];
            Arrays.setAll(offsets, i -> start + i);
            return new ShellWord(raw, raw, offsets);
        }
        value.setLength(0);
        appendExpanded(start, end);
        return value.length() > MAX_LENGTH
                ? ShellWord.computed(ShellWord.UNRESOLVED.text(), raw)
                : new ShellWord(value.toString(), raw, Arrays.copyOf(sources, value.length()));
    }

    private void appendExpanded(int start, int end) {
        boolean quoted = false;
        int at = start;
        while (at < end && value.length() <= MAX_LENGTH) {
            char c = script.charAt(at++);
            if (c == '"') {
                quoted = !quoted;
            } else if (c == '\'' && !quoted) {
                while (at < end && script.charAt(at) != '\'') {
                    append(script.charAt(at), ShellWord.singleQuoted(at));
                    at++;
                }
                at++;
            } else if (c == '\\' && at < end) {
                char escaped = script.charAt(at++);
                if (escaped != '\n') {
                    append(escaped, -1);
                }
            } else if (c == '$' && at < end) {
                at = dollar(at, end);
            } else if (c == '`') {
                int close = script.indexOf('`', at);
                at = close < 0 ? end : close + 1;
                append(ShellWord.UNKNOWN, -1);
            } else if (c == '(' && !quoted) {
                at = closing(at, end, '(', ')') + 1;
                append(ShellWord.UNKNOWN, -1);
            } else {
                append(c, at - 1);
            }
        }
    }

    /** Expands what follows a dollar sign, and gives the offset after it. */
    private int dollar(int at, int end) {
        char c = script.charAt(at);
        if (c == '(') {
            int close = closing(at + 1, end, '(', ')');
            boolean isSum =
                    script.startsWith("((", at) && close > at + 2 && close < end && script.charAt(close - 1) == ')';
            OptionalLong sum = isSum
                    ? ShellArithmetic.evaluate(script.substring(at + 2, close - 1), variables)
                    : OptionalLong.empty();
            String digits = sum.isPresent() ? Long.toString(sum.getAsLong()) : ShellWord.UNRESOLVED.text();
            digits.chars().forEach(digit -> append((char) digit, -1));
            return close + 1;
        }
        if (c == '{') {
            int close = closing(at + 1, end, '{', '}');
            int nameEnd = nameEnd(script, at + 1, close);
            ShellWord known = variables.apply(script.substring(at + 1, nameEnd));
            boolean hasDefault = script.startsWith(":-", nameEnd)
                    || script.startsWith(":?", nameEnd)
                    || script.startsWith(":=", nameEnd);
            boolean isEmpty = known != null && known.text().isEmpty();
            if (isEmpty && script.startsWith(":-", nameEnd) && close - nameEnd <= MAX_DEFAULT_LENGTH) {
                appendExpanded(nameEnd + 2, close);
            } else {
                append(nameEnd == close || (hasDefault && !isEmpty) ? known : null);
            }
            return close + 1;
        }
        int nameEnd = Character.isDigit(c) || "@*#?$!-".indexOf(c) >= 0 ? at + 1 : nameEnd(script, at, end);
        append(variables.apply(script.substring(at, nameEnd)));
        return nameEnd;
    }

    private int closing(int from, int end, char opener, char closer) {
        int open = 1;
        int at = from;
        while (at < end && (script.charAt(at) != closer || --open > 0)) {
            open += script.charAt(at++) == opener ? 1 : 0;
        }
        return at;
    }

    private void append(@Nullable ShellWord word) {
        ShellWord part = word == null || copied > MAX_COPIED ? ShellWord.UNRESOLVED : word;
        copied += part.text().length();
        for (int i = 0; i < part.text().length(); i++) {
            append(part.text().charAt(i), part.sourceOf(i));
        }
    }

    private void append(char c, int source) {
        if (value.length() <= MAX_LENGTH) {
            sources[value.length()] = source;
            value.append(c);
        }
    }
}
