package sadvise.script.shell;

import java.util.OptionalLong;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import sadvise.script.text.Words;

/** The value of what stands in {@code $(( ))}, when it uses only known whole numbers and {@code + - * / %}. */
final class ShellArithmetic {
    private static final long LIMIT = 1L << 31;

    private final String text;
    private final Function<String, @Nullable ShellWord> variables;
    private int at;
    private boolean known = true;

    private ShellArithmetic(String text, Function<String, @Nullable ShellWord> variables) {
        this.text = text;
        this.variables = variables;
    }

    static OptionalLong evaluate(String expression, Function<String, @Nullable ShellWord> variables) {
        ShellArithmetic reader = new ShellArithmetic(expression, variables);
        long value = reader.sum(0);
        return reader.known && reader.next() == '\0' && reader.at == expression.length()
                ? OptionalLong.of(value)
                : OptionalLong.empty();
    }

    private char next() {
        while (at < text.length() && Words.isSpace(text.charAt(at))) {
            at++;
        }
        return at < text.length() ? text.charAt(at) : '\0';
    }

    private long sum(int depth) {
        long value = product(depth);
        for (char c = next(); known && (c == '+' || c == '-'); c = next()) {
            at++;
            value = bounded(c == '+' ? value + product(depth) : value - product(depth));
        }
        return value;
    }

    private long product(int depth) {
        long value = operand(depth);
        for (char c = next(); known && (c == '*' || c == '/' || c == '%'); c = next()) {
            at++;
            long right = operand(depth);
            known &= c == '*' || right != 0;
            if (known) {
                value = bounded(c == '*' ? value * right : c == '/' ? value / right : value % right);
            }
        }
        return value;
    }

    private long operand(int depth) {
        if (next() == '(' && depth < ShellCursor.MAX_DEPTH) {
            at++;
            long value = sum(depth + 1);
            known &= take(')');
            return value;
        }
        boolean dollar = take('$');
        boolean braced = dollar && take('{');
        int start = at;
        at = WordExpander.nameEnd(text, at, text.length());
        String name = text.substring(start, at);
        ShellWord variable = dollar || Words.number(name) == null ? variables.apply(name) : null;
        String digits = variable != null ? variable.text() : dollar ? "" : name;
        Integer value = Words.number(digits);
        // The shell reads a leading zero as octal.
        known &= value != null && (value == 0 || digits.charAt(0) != '0') && (!braced || take('}'));
        return value == null ? 0 : value;
    }

    private boolean take(char wanted) {
        boolean found = next() == wanted;
        at += found ? 1 : 0;
        return found;
    }

    private long bounded(long value) {
        known &= Math.abs(value) < LIMIT;
        return known ? value : 0;
    }
}
