package sadvise.cli.advise;

import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;
import sadvise.cli.Subcommand;
import sadvise.context.CommandSession;
import sadvise.job.InputException;
import sadvise.render.manual.RulePageRenderer;
import sadvise.system.terminal.TerminalStyle;

@Command(
        name = "explain",
        description = "Explain a rule, or list them all.",
        footer = {"  sadvise explain", "  sadvise explain mem-tier"})
public final class ExplainCommand extends Subcommand {
    @Parameters(paramLabel = "RULE", description = "A rule's name, as advice gives it.")
    List<String> rules = new ArrayList<>();

    @Override
    protected int run(CommandSession session) throws InputException {
        TerminalStyle style = session.terminal().style();
        PrintWriter out = session.terminal().out();
        if (rules.isEmpty()) {
            out.print(RulePageRenderer.index(style));
        }
        String gap = "";
        for (String rule : rules) {
            out.print(gap + RulePageRenderer.text(rule, style));
            gap = "\n";
        }
        return OK;
    }
}
