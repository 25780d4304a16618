package sadvise.system.terminal;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import sadvise.rule.Severity;

/**
 * How text is laid out for one reader.
 *
 * @param width in columns
 */
public record TerminalStyle(int width, boolean colour) {
    public static final TerminalStyle PLAIN = new TerminalStyle(100, false);

    private static final int NARROWEST = 30;

    /** For a stream that is a terminal of this many columns (0 if unknown), or is not a terminal. */
    public static TerminalStyle of(boolean terminal, int columns, Map<String, String> environment) {
        boolean colour = terminal
                && environment.getOrDefault("NO_COLOR", "").isEmpty()
                && !environment.getOrDefault("TERM", "dumb").equals("dumb");
        return new TerminalStyle(columns > 0 ? Math.max(NARROWEST, columns) : PLAIN.width, colour);
    }

    public String bold(String text) {
        return paint("1", text);
    }

    public String dim(String text) {
        return paint("2", text);
    }

    public String green(String text) {
        return paint("32", text);
    }

    public String by(Severity severity, String text) {
        return paint(
                switch (severity) {
                    case NOTE -> "36";
                    case WARNING -> "33";
                    case ERROR -> "31";
                },
                text);
    }

    /** Breaks text at spaces into lines that fit beside an indent. A longer word stays whole, so that it can be pasted. */
    public List<String> wrap(String text, int indent) {
        return wrap(text, indent, indent);
    }

    private List<String> wrap(String text, int first, int rest) {
        List<String> lines = new ArrayList<>();
        int room = Math.max(1, width - first);
        int start = 0;
        while (text.length() - start > room) {
            int cut = text.lastIndexOf(' ', start + room);
            cut = cut > start ? cut : text.indexOf(' ', start + room);
            if (cut < 0) {
                break;
            }
            lines.add(text.substring(start, cut).stripTrailing());
            room = Math.max(1, width - rest);
            start = cut;
            while (start < text.length() && text.charAt(start) == ' ') {
                start++;
            }
        }
        lines.add(text.substring(start));
        return lines;
    }

    /** Wrapped text with a newline at its end, the first line and the rest each at their own indent. */
    public String paragraph(String text, int first, int rest) {
        return " ".repeat(first) + String.join("\n" + " ".repeat(rest), wrap(Escapes.text(text), first, rest)) + "\n";
    }

    /** A bold paragraph at the margin. */
    public String heading(String text) {
        return bold(paragraph(text, 0, 2).stripTrailing()) + "\n";
    }

    /** A dim, indented paragraph. */
    public String aside(String text) {
        return dim(paragraph(text, 2, 2).stripTrailing()) + "\n";
    }

    private String paint(String code, String text) {
        return colour && !text.isEmpty() ? "\033[" + code + "m" + text + "\033[0m" : text;
    }
}
