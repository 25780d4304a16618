package sadvise.cli;

import java.time.Instant;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import sadvise.job.InputException;
import sadvise.query.HostQuestions;
import sadvise.query.Status;
import sadvise.render.StatusText;

@Command(
        name = "status",
        description = "Show the host's sync age, counts, latency and missed deadlines.",
        footerHeading = "%nExamples:%n",
        footer = {
            "  sadvise status",
            "  sadvise status --format prometheus > sadvise.prom",
            "",
            "Exits 1 if the store or the site config is failing, and 2 if the service is down."
        })
final class StatusCommand extends Subcommand {
    enum Format {
        TEXT,
        PROMETHEUS
    }

    @Option(names = "--format", paramLabel = "FORMAT", description = "text (the default), or prometheus.")
    Format format = Format.TEXT;

    @Override
    int run(Session session) throws InputException {
        Terminal terminal = session.terminal();
        Status status = session.ask(new HostQuestions.HowItIs()).status();
        if (status == null) {
            terminal.out()
                    .print(
                            format == Format.TEXT
                                    ? "No host has run for you yet; your first submission starts one.\n"
                                    : "");
            return FINE;
        }
        Instant now = terminal.clock().instant();
        terminal.out()
                .print(
                        format == Format.TEXT
                                ? StatusText.forPeople(status, now)
                                : StatusText.forPrometheus(status, now));
        return status.storeProblem().isEmpty() && status.configProblems().isEmpty() ? FINE : WARNINGS;
    }
}
