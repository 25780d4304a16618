package sadvise.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;
import sadvise.advice.Advisor;
import sadvise.config.NearestWord;
import sadvise.job.InputException;
import sadvise.render.Style;

@Command(
        name = "explain",
        description = "Explain a rule, or list them all.",
        footerHeading = "%nExamples:%n",
        footer = {"  sadvise explain", "  sadvise explain mem-tier"})
final class ExplainCommand extends Subcommand {
    @Parameters(paramLabel = "RULE", description = "A rule's name, as advice gives it.")
    List<String> rules = new ArrayList<>();

    @Override
    int run(Session session) throws InputException {
        Style style = session.terminal().style();
        PrintWriter out = session.terminal().out();
        List<String> names = Advisor.ruleNames();
        if (rules.isEmpty()) {
            int indent = names.stream().mapToInt(String::length).max().orElseThrow() + 2;
            for (String name : names) {
                out.print(style.bold(name)
                        + style.paragraph(blocks(name).get(1).replace('\n', ' '), indent, indent)
                                .substring(name.length()));
            }
        }
        String gap = "";
        for (String rule : rules) {
            if (!names.contains(rule)) {
                throw new InputException("there is no rule \"" + rule + "\"" + NearestWord.hint(rule, names)
                        + "\n\"sadvise explain\" lists them");
            }
            for (String block : blocks(rule)) {
                out.print(gap + laidOut(block, style));
                gap = "\n";
            }
        }
        return FINE;
    }

    /** Prose is wrapped to the terminal; examples and tables keep their lines. */
    private static String laidOut(String block, Style style) {
        if (block.startsWith("#") && !block.contains("\n")) {
            return style.bold(block.replaceFirst("^#+ ", "")) + "\n";
        }
        if (block.startsWith("    ") || block.startsWith("|") || block.startsWith("```")) {
            return block.replaceAll("(?m)^```.*\n?", "").stripTrailing() + "\n";
        }
        Style narrow = new Style(Math.min(style.width(), 80), false);
        return Stream.of(block.split("\n(?=- )", -1))
                .map(item -> narrow.paragraph(item.replaceAll("\n *", " "), 0, item.startsWith("- ") ? 2 : 0))
                .collect(Collectors.joining());
    }

    private static List<String> blocks(String rule) throws InputException {
        try (InputStream page = ExplainCommand.class.getResourceAsStream("/sadvise/rules/" + rule + ".md")) {
            if (page == null) {
                throw new InputException("this build has no page for " + rule);
            }
            return List.of(new String(page.readAllBytes(), UTF_8)
                    .strip()
                    .replaceAll("(?m)^(##+ .*)\n(?!\n)", "$1\n\n")
                    .split("\n\n", -1));
        } catch (IOException e) {
            throw new InputException("cannot read the page for " + rule + ": " + e.getMessage(), e);
        }
    }
}
