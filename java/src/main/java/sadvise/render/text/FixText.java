package sadvise.render.text;

import com.github.difflib.DiffUtils;
import com.github.difflib.UnifiedDiffUtils;
import com.github.difflib.algorithm.myers.MyersDiffWithLinearSpace;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import sadvise.rule.Severity;
import sadvise.rule.script.FixedScript;
import sadvise.system.terminal.Escapes;
import sadvise.system.terminal.TerminalStyle;

/** What {@code fix} would change in a script, and what it leaves to the user. */
public final class FixText {
    private static final int CONTEXT_LINES = 2;

    private FixText() {}

    public static String of(String script, String before, FixedScript fix, TerminalStyle style) {
        AdviceText advice = new AdviceText(style);
        StringBuilder text = new StringBuilder();
        if (!fix.repaired().isEmpty()) {
            text.append(advice.heading(script, fix.repaired())
                    + advice.rows(fix.repaired(), false)
                    + diff(script, before, fix.text(), style));
        }
        text.append(fix.unfixed().isEmpty() ? "" : advice.line(script + ": left for you to change"));
        for (FixedScript.Unfixed left : fix.unfixed()) {
            text.append(advice.rows(List.of(left.finding()), false));
            text.append(left.reason().isEmpty() ? "" : style.paragraph(left.reason(), 4, 4));
        }
        if (fix.repaired().isEmpty()) {
            text.append(advice.line(script + (fix.unfixed().isEmpty() ? ": nothing to fix" : ": unchanged")));
        }
        return text.toString();
    }

    /** A unified diff. A change of line ends is left out, as it would show every line twice. */
    private static String diff(String name, String before, String after, TerminalStyle style) {
        List<String> old = lines(before);
        StringBuilder diff = new StringBuilder();
        for (String line : removalsFirst(UnifiedDiffUtils.generateUnifiedDiff(
                name, name, old, DiffUtils.diff(old, lines(after), new MyersDiffWithLinearSpace<>()), CONTEXT_LINES))) {
            String shown =
                    Arrays.stream(line.split("\t", -1)).map(Escapes::text).collect(Collectors.joining("\t"));
            diff.append(
                            line.startsWith("+")
                                    ? style.green(shown)
                                    : line.startsWith("-") ? style.by(Severity.ERROR, shown) : shown)
                    .append('\n');
        }
        return diff.toString();
    }

    /** The algorithm that needs little memory puts new lines before those that they replace. */
    private static List<String> removalsFirst(List<String> diff) {
        List<String> ordered = new ArrayList<>();
        List<String> added = new ArrayList<>();
        for (String line : diff) {
            if (!line.startsWith("+") && !line.startsWith("-")) {
                ordered.addAll(added);
                added.clear();
            }
            (line.startsWith("+") ? added : ordered).add(line);
        }
        ordered.addAll(added);
        return ordered;
    }

    private static List<String> lines(String text) {
        List<String> lines = List.of(text.replace("\r\n", "\n").split("\n", -1));
        return text.endsWith("\n") ? lines.subList(0, lines.size() - 1) : lines;
    }
}
