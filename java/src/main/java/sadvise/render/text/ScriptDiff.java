package sadvise.render.text;

import com.github.difflib.DiffUtils;
import com.github.difflib.UnifiedDiffUtils;
import com.github.difflib.algorithm.myers.MyersDiffWithLinearSpace;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import sadvise.rule.Severity;
import sadvise.system.terminal.Escapes;
import sadvise.system.terminal.TerminalStyle;

/** The changes to a script as a unified diff. A change of line ends is left out, as it would show every line twice. */
public final class ScriptDiff {
    private static final int CONTEXT_LINES = 2;

    private ScriptDiff() {}

    public static String of(String name, String before, String after, TerminalStyle style) {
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
