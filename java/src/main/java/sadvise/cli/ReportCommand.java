package sadvise.cli;

import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import sadvise.file.OutputFile;
import sadvise.job.InputException;
import sadvise.render.Progress;
import sadvise.render.Safe;
import sadvise.report.Report;

@Command(
        name = "report",
        description = "Write one HTML page on what jobs asked for and used. It works offline.",
        footerHeading = "%nExamples:%n",
        footer = {
            "  sadvise report",
            "  sadvise report --site --since 30d -o month.html",
            "  sadvise report --history jobs.txt --cluster nodes.txt"
        })
final class ReportCommand extends Subcommand {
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
    Filters filters = new Filters();

    @Mixin
    Sources sources = new Sources();

    @Override
    int run(Session session) throws InputException {
        if (site && sources.user != null) {
            throw new InputException("--site is about all users, and --user about one; give one of them");
        }
        boolean toFile = !OutputFile.isStandardOutput(output);
        if (toFile) {
            OutputFile.check(output, sources.files());
        }
        String html = (site ? SiteReview.report(session, sources, filters) : own(session)).html();
        if (toFile) {
            OutputFile.write(output, html);
            session.terminal().out().println("Wrote " + Safe.text(output.toString()) + ". Open it in a browser.");
        } else {
            session.terminal().out().print(html);
        }
        return FINE;
    }

    private Report own(Session session) throws InputException {
        Terminal terminal = session.terminal();
        UserReview review = UserReview.of(session, sources, filters);
        if (review.kinds().isEmpty()) {
            throw new InputException(review.whyEmpty(session, sources, filters));
        }
        Progress progress = terminal.progress("replaying advice", 0);
        try (progress) {
            Knowledge knowledge = review.knowledge();
            return new Report(
                    List.of(review.portrait(true)),
                    false,
                    knowledge.cluster(),
                    filters.typed(),
                    knowledge.skips(),
                    terminal.clock().instant(),
                    Filters.zone(sources, terminal));
        }
    }
}
