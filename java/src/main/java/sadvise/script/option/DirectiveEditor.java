package sadvise.script.option;

import java.util.List;
import java.util.regex.Pattern;
import sadvise.job.SlurmOption;
import sadvise.script.text.LineIndex;
import sadvise.script.text.Span;
import sadvise.script.text.TextEdit;
import sadvise.script.text.Words;

/** Makes edits to the {@code #SBATCH} lines at the top of a script. */
public final class DirectiveEditor {
    private static final Pattern NEEDS_NO_QUOTES = Pattern.compile("[\\w%:,.=@/+\\[\\]-]*");

    private final String text;
    private final LineIndex lines;
    private final int firstCommand;

    public DirectiveEditor(String text) {
        this.text = text;
        lines = new LineIndex(text);
        int line = 1;
        while (line <= lines.count() && !isCommand(lines.text(line))) {
            line++;
        }
        firstCommand = line;
    }

    /** The line at which sbatch stops reading directives; past the last line if there is none. */
    public int firstCommand() {
        return firstCommand;
    }

    /** Adds a line after the last directive that sbatch reads for the first component, or else after the shebang. */
    public TextEdit add(String directive) {
        int after = text.startsWith("#!") || text.startsWith("\ufeff#!") ? 1 : 0;
        for (int line = 1; line < firstCommand && !startsComponent(lines.text(line)); line++) {
            after = lines.text(line).startsWith("#SBATCH") ? line : after;
        }
        int offset = after == 0 ? 0 : lines.whole(after).end();
        String ending = after > 0 && lines.text(after).endsWith("\r") ? "\r\n" : "\n";
        return TextEdit.insert(
                offset, offset > 0 && text.charAt(offset - 1) != '\n' ? ending + directive : directive + ending);
    }

    public TextEdit add(SlurmOption option) {
        return add("#SBATCH " + new SlurmOption(option.name(), quoted(option.value())));
    }

    /** Changes a directive's value, and keeps the way its name is written. */
    public TextEdit replace(OptionOrigin.Directive at, SlurmOption option) {
        return at.valueStart() >= 0
                ? new TextEdit(new Span(at.valueStart(), at.end()), quoted(option.value()))
                : new TextEdit(
                        new Span(at.start(), at.end()),
                        new SlurmOption(option.name(), quoted(option.value())).toString());
    }

    private static String quoted(String value) {
        return NEEDS_NO_QUOTES.matcher(value).matches()
                ? value
                : '"' + value.replace("\\", "\\\\").replace("\"", "\\\"").replace('\n', ' ') + '"';
    }

    private static boolean startsComponent(String line) {
        List<String> words = Words.split(line);
        return line.startsWith("#SBATCH") && words.size() > 1 && Directives.startsComponent(words.get(1));
    }

    private static boolean isCommand(String line) {
        List<String> words = Words.split(line.startsWith("\ufeff") ? line.substring(1) : line);
        return !words.isEmpty() && !words.get(0).startsWith("#");
    }
}
