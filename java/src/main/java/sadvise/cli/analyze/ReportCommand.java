package sadvise.cli.analyze;

import java.nio.file.Path;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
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
import sadvise.render.export.ReportTables;
import sadvise.render.export.Table;
import sadvise.render.html.ReportPage;
import sadvise.system.OutputFile;

@Command(
        name = "report",
        description =
                "Write one offline HTML page on what to change first, and what jobs used. Or its tables as CSV or JSON.",
        footer = {
            "  sadvise report",
            "  sadvise report --site --since 30d -o month.html",
            "  sadvise report --account physics -o physics.html",
            "  sadvise report --site --table users -o users.csv",
            "  sadvise report --history jobs.txt --cluster nodes.txt"
        })
public final class ReportCommand extends Subcommand {
    enum Format {
        HTML,
        CSV,
        JSON
    }

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FILE",
            description =
                    "Where to write it, or - for standard output. The default is sadvise-report.html, or standard output for CSV and JSON.")
    @Nullable
    Path output;

    @Option(
            names = "--site",
            description =
                    "Report on every user that you may see, by account, user and partition. --account implies it, unless --user is given.")
    boolean site;

    @Option(
            names = "--format",
            paramLabel = "FORMAT",
            description = "html, csv or json. The default follows the name of the output file, and is otherwise html.")
    @Nullable
    Format format;

    @Option(
            names = "--table",
            paramLabel = "TABLE",
            description =
                    "Write one table: total, accounts, users, members, partitions, jobs, periods, tiers, advice, kills, rescues or replay. Without it, CSV has jobs, and JSON has them all.")
    ReportTables.@Nullable Name table;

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
        Format form = format != null ? format : impliedFormat();
        if (form == Format.HTML && table != null) {
            throw new InputException("--table needs --format csv or json; the page has every table");
        }
        Path file = output != null ? output : Path.of(form == Format.HTML ? "sadvise-report.html" : "-");
        boolean toFile = !OutputFile.isStandardOutput(file);
        if (toFile) {
            OutputFile.check(file, data.files());
        }
        RunFilter filter = filters.toFilter(data);
        HistoryReport report =
                site || (data.user() == null && !filter.accounts().isEmpty())
                        ? SiteHistorySummary.report(data, filter)
                        : UserHistorySummary.load(data, filter).report();
        String text = switch (form) {
            case HTML -> ReportPage.of(report);
            case CSV ->
                new ReportTables(report)
                        .get(Objects.requireNonNullElse(table, ReportTables.Name.JOBS))
                        .csv();
            case JSON ->
                table == null
                        ? new ReportTables(report).all(Table::objects).line()
                        : new ReportTables(report).get(table).json();
        };
        if (toFile) {
            OutputFile.write(file, text);
            session.terminal().println("Wrote " + file + "." + (form == Format.HTML ? " Open it in a browser." : ""));
        } else {
            session.terminal().out().print(text);
        }
        return OK;
    }

    private Format impliedFormat() {
        String name = String.valueOf(output).toLowerCase(Locale.ROOT);
        return Stream.of(Format.values())
                .filter(each -> name.endsWith("." + each.name().toLowerCase(Locale.ROOT)))
                .findFirst()
                .orElse(table == null ? Format.HTML : Format.CSV);
    }
}
