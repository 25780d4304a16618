package sadvise.cli.analyze;

import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import sadvise.analysis.history.SiteHistorySummary;
import sadvise.analysis.history.UserHistorySummary;
import sadvise.cli.Subcommand;
import sadvise.cli.option.FilterOptions;
import sadvise.cli.option.SourceOptions;
import sadvise.context.CommandSession;
import sadvise.context.UserData;
import sadvise.job.InputException;
import sadvise.render.html.Report;
import sadvise.system.OutputFile;
import sadvise.system.terminal.Escapes;
import sadvise.system.terminal.ProgressLine;
import sadvise.system.terminal.Terminal;

@Command(
        name = "report",
        description = "Write one HTML page on what jobs asked for and used. It works offline.",
        footerHeading = "%nExamples:%n",
        footer = {
            "  sadvise report",
            "  sadvise report --site --since 30d -o month.html",
            "  sadvise report --history jobs.txt --cluster nodes.txt"
        })
public final class ReportCommand extends Subcommand {
    @Option(
            names = {"-o", "--output"},
            paramLabel = "FILE",
            description = "Where to write it, or - for standard output. The default is sadvise-report.html.")
    Path output = Path.of("sadvise-report.html");

    @Option(
            names = "--site",
            description = "Report on every user that you may see, with waste by user, account and partition.")
    boolean site;

    @Mixin
    FilterOptions filters = new FilterOptions();

    @Mixin
    SourceOptions sources = new SourceOptions();

    @Override
    protected int run(CommandSession session) throws InputException {
        if (site && sources.user != null) {
            throw new InputException("--site is about all users, and --user about one; give one of them");
        }
        boolean toFile = !OutputFile.isStandardOutput(output);
        if (toFile) {
            OutputFile.check(output, sources.files());
        }
        String html = (site ? SiteHistorySummary.report(session, sources, filters) : own(session)).html();
        if (toFile) {
            OutputFile.write(output, html);
            session.terminal().println("Wrote " + Escapes.text(output.toString()) + ". Open it in a browser.");
        } else {
            session.terminal().out().print(html);
        }
        return OK;
    }

    private Report own(CommandSession session) throws InputException {
        Terminal terminal = session.terminal();
        UserHistorySummary review = UserHistorySummary.of(session, sources, filters);
        if (review.families().isEmpty()) {
            throw new InputException(review.whyEmpty(session, sources, filters));
        }
        ProgressLine progress = terminal.progress("replaying advice", 0);
        try (progress) {
            UserData userData = review.userData();
            return new Report(
                    List.of(review.withUptake(true)),
                    false,
                    userData.cluster(),
                    filters.typed(),
                    userData.skipNotes(),
                    terminal.clock().instant(),
                    FilterOptions.zone(sources, terminal));
        }
    }
}
