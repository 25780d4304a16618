package sadvise.render.manual;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import sadvise.job.BundledText;
import sadvise.job.InputException;
import sadvise.rule.RuleNames;
import sadvise.settings.NearestWord;
import sadvise.system.terminal.TerminalStyle;

/** The rules' pages, laid out for a terminal. */
public final class RulePageRenderer {
    private static final int WIDEST = 80;

    private RulePageRenderer() {}

    public static void requireRule(String name) throws InputException {
        if (!RuleNames.ALL.contains(name)) {
            throw new InputException("there is no rule \"" + name + "\"" + NearestWord.hint(name, RuleNames.ALL)
                    + "\n\"sadvise explain\" lists them");
        }
    }

    /** Each rule's name and summary. */
    public static String index(TerminalStyle style) {
        int indent = RuleNames.ALL.stream().mapToInt(String::length).max().orElseThrow() + 2;
        StringBuilder index = new StringBuilder();
        for (String name : RuleNames.ALL) {
            index.append(style.bold(name))
                    .append(style.paragraph(summary(name), indent, indent).substring(name.length()));
        }
        return index.toString();
    }

    /** What a rule finds, in one sentence. */
    public static String summary(String rule) {
        return blocks(rule).get(1).replace('\n', ' ');
    }

    public static String text(String rule, TerminalStyle style) throws InputException {
        requireRule(rule);
        return blocks(rule).stream().map(block -> laidOut(block, style)).collect(Collectors.joining("\n"));
    }

    /** Prose is wrapped to the terminal; examples and tables keep their lines. */
    private static String laidOut(String block, TerminalStyle style) {
        if (block.startsWith("#") && !block.contains("\n")) {
            return style.bold(block.replaceFirst("^#+ ", "")) + "\n";
        }
        if (block.startsWith("    ") || block.startsWith("|") || block.startsWith("```")) {
            return block.replaceAll("(?m)^```.*\n?", "").stripTrailing() + "\n";
        }
        TerminalStyle narrow = new TerminalStyle(Math.min(style.width(), WIDEST), false);
        return Stream.of(block.split("\n(?=- )", -1))
                .map(item -> narrow.paragraph(item.replaceAll("\n *", " "), 0, item.startsWith("- ") ? 2 : 0))
                .collect(Collectors.joining());
    }

    private static List<String> blocks(String rule) {
        String page = BundledText.read("/sadvise/rules/" + rule + ".md").strip();
        return List.of(page.replaceAll("(?m)^(##+ .*)\n(?!\n)", "$1\n\n").split("\n\n", -1));
    }
}
