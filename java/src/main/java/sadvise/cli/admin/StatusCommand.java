package sadvise.cli.admin;

import java.time.Instant;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import sadvise.cli.Subcommand;
import sadvise.context.CommandSession;
import sadvise.job.InputException;
import sadvise.query.HostQueries;
import sadvise.query.HostStatus;
import sadvise.render.text.PrometheusText;
import sadvise.render.text.StatusText;
import sadvise.system.terminal.Terminal;

@Command(
        name = "status",
        description = "Show the host's sync age, counts, latency and missed deadlines.",
        footer = {
            "  sadvise status",
            "  sadvise status --format prometheus > sadvise.prom",
            "",
            "Exits 1 if the store, the sync, the check of limits, the guard, mail or the site config is failing, or the store was lost within a day. Exits 2 if the service is down."
        })
public final class StatusCommand extends Subcommand {
    enum Format {
        TEXT,
        PROMETHEUS
    }

    @Option(names = "--format", paramLabel = "FORMAT", description = "text (the default), or prometheus.")
    Format format = Format.TEXT;

    @Override
    protected int run(CommandSession session) throws InputException {
        Terminal terminal = session.terminal();
        HostStatus status = null;
        try {
            status = session.ask(new HostQueries.StatusQuery()).status();
        } finally {
            if (status == null && format == Format.PROMETHEUS) {
                terminal.out().print(PrometheusText.down(terminal.clock().instant()));
            }
        }
        if (status == null) {
            if (format == Format.TEXT) {
                terminal.println(
                        "No figures yet. Your first submission starts a host, which saves them a few seconds later.");
            }
            return OK;
        }
        Instant now = terminal.clock().instant();
        terminal.out().print(format == Format.TEXT ? StatusText.of(status, now) : PrometheusText.of(status, now));
        return status.storeProblem().isEmpty()
                        && status.configProblems().isEmpty()
                        && !status.jobsHidden()
                        && !status.mail().isFailing()
                        && !(status.service()
                                && (status.guard().isFailing()
                                        || status.watch().isFailing()
                                        || status.audit().isFailing(now)))
                ? OK
                : WARNINGS;
    }
}
