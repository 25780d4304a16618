package sadvise.script.option;

import java.util.ArrayList;
import java.util.List;
import sadvise.script.text.Words;

/** The directive lines of a script, cut into words as sbatch cuts them. */
public final class Directives {
    /** sbatch looks for {@code #PBS} and {@code #BSUB} until this many other lines have passed. */
    private static final int MAX_LINES_BEFORE_FOREIGN = 100;

    private final String text;
    private final List<List<OptionToken>> components = new ArrayList<>();
    private final List<SbatchError> problems = new ArrayList<>();

    private boolean found;

    private Directives(String text) {
        this.text = text;
        components.add(new ArrayList<>());
    }

    public static Directives read(String text, OptionOrigin.Dialect dialect) {
        Directives directives = new Directives(text);
        if (dialect == OptionOrigin.Dialect.SBATCH || text.contains("#" + dialect)) {
            directives.scan(dialect);
        }
        return directives;
    }

    /** The words of each heterogeneous component. */
    public List<List<OptionToken>> components() {
        return components;
    }

    /** Whether there is any such line, even an empty one. */
    boolean found() {
        return found;
    }

    public List<SbatchError> problems() {
        return problems;
    }

    private void scan(OptionOrigin.Dialect dialect) {
        String prefix = "#" + dialect;
        boolean own = dialect == OptionOrigin.Dialect.SBATCH;
        int others = 0;
        int start = text.startsWith("\ufeff") ? 1 : 0;
        for (int line = 1; start < text.length(); line++) {
            int end = text.indexOf('\n', start);
            end = end < 0 ? text.length() : end;
            if (text.startsWith(prefix, start)) {
                tokenize(dialect, line, start + prefix.length(), end);
            } else if (own && text.startsWith("#SLURM", start)) {
                tokenize(dialect, line, start + "#SLURM".length(), end);
            } else if (own ? isCommand(start, end) : text.charAt(start) != '#' && ++others > MAX_LINES_BEFORE_FOREIGN) {
                return;
            }
            start = end + 1;
        }
    }

    private boolean isCommand(int start, int end) {
        int first = skipSpace(start, end);
        return first < end && text.charAt(first) != '#';
    }

    private int skipSpace(int from, int end) {
        int at = from;
        while (at < end && Words.isSpace(text.charAt(at))) {
            at++;
        }
        return at;
    }

    private void tokenize(OptionOrigin.Dialect dialect, int line, int from, int end) {
        found = true;
        int at = skipSpace(from, end);
        while (at < end && text.charAt(at) != '#') {
            int start = at;
            StringBuilder word = new StringBuilder();
            char quote = 0;
            for (; at < end && (quote != 0 || !(Words.isSpace(text.charAt(at)) || text.charAt(at) == '#')); at++) {
                char c = text.charAt(at);
                if (c == '\\') {
                    // Up to 23.11 an escaped space ends the word; later releases keep it, and so does this.
                    if (at + 1 < end) {
                        word.append(text.charAt(++at));
                    }
                } else if (quote == 0 && (c == '"' || c == '\'')) {
                    quote = c;
                } else if (c == quote) {
                    quote = 0;
                } else {
                    word.append(c);
                }
            }
            OptionOrigin origin = new OptionOrigin.Directive(dialect, line, start, -1, at);
            if (quote != 0) {
                problems.add(new SbatchError(
                        SbatchError.Kind.OPEN_QUOTE, "a directive's quote is never closed", "", origin));
            } else if (text.charAt(start) == ':') {
                problems.add(new SbatchError(
                        SbatchError.Kind.STRAY_WORD, "a word in a directive starts with a colon", "", origin));
                return;
            }
            if (word.isEmpty()) {
                return;
            }
            if (dialect == OptionOrigin.Dialect.SBATCH && startsComponent(word.toString())) {
                // sbatch drops the rest of the line, and starts a component only if the word stands first.
                if (start == skipSpace(from, end)) {
                    components.add(new ArrayList<>());
                }
                return;
            }
            components
                    .get(components.size() - 1)
                    .add(new OptionToken(word.toString(), text.substring(start, at), origin));
            at = skipSpace(at, end);
        }
    }

    static boolean startsComponent(String word) {
        return word.equalsIgnoreCase("hetjob") || word.equalsIgnoreCase("packjob");
    }
}
