package sadvise.cli.analyze;

import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import sadvise.analysis.history.HistoryReport;
import sadvise.analysis.history.RunFilter;
import sadvise.analysis.history.SiteHistorySummary;
import sadvise.analysis.history.UserHistorySummary;
import sadvise.cli.Subcommand;
import sadvise.cli.option.FilterOptions;
import sadvise.cli.option.SourceOptions;
import sadvise.context.CommandSession;
import sadvise.context.DataSources;
import sadvise.job.InputException;
import sadvise.render.html.ReportPage;
import sadvise.system.OutputFile;

@Command(
        name = "report",
        description = "Write one HTML page on what jobs asked for and used. It works offline.",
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
        DataSources data = sources.open(session);
        if (site && data.user() != null) {
            throw new InputException("--site is about all users, and --user about one; give one of them");
        }
        boolean toFile = !OutputFile.isStandardOutput(output);
        if (toFile) {
            OutputFile.check(output, data.files());
        }
        RunFilter filter = filters.toFilter(data);
        HistoryReport report = site
                ? SiteHistorySummary.report(data, filter)
                : UserHistorySummary.load(data, filter).report();
        String html = new ReportPage(report).html();
        if (toFile) {
            OutputFile.write(output, html);
            session.terminal().println("Wrote " + output + ". Open it in a browser.");
        } else {
            session.terminal().out().print(html);
        }
        return OK;
    }
}
