package sadvise.cli.admin;

import java.time.Instant;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import sadvise.cli.Subcommand;
import sadvise.cli.option.TableFormat;
import sadvise.context.CommandSession;
import sadvise.job.InputException;
import sadvise.policy.AuditEvent;
import sadvise.query.AuditQueries;
import sadvise.render.export.AuditExport;
import sadvise.render.text.AuditText;
import sadvise.system.terminal.LocalTimes;
import sadvise.system.terminal.Terminal;

@Command(
        name = "audit",
        description = "List refusals, caps, overrides, and jobs that passed a limit unenforced. For admins.",
        footer = {"  sadvise audit --since 7d", "  sadvise audit --user u1042 --warnings --format csv"})
public final class AuditCommand extends Subcommand {

    @Option(
            names = "--since",
            paramLabel = "WHEN",
            description = "A date such as 2027-01-31, or an age such as 7d. The default is all that is kept.")
    String since = "";

    @Option(names = "--user", paramLabel = "NAME", description = "Only this user's entries.")
    String user = "";

    @Option(names = "--warnings", description = "Also list the warnings that users were shown.")
    boolean warnings;

    @Option(
            names = "--check",
            description =
                    "First check Slurm's jobs against the limits, which the service otherwise does once a minute.")
    boolean check;

    @Option(
            names = "--format",
            paramLabel = "FORMAT",
            description = "text (the default), csv, or json (a line for each entry).")
    TableFormat format = TableFormat.TEXT;

    @Override
    protected int run(CommandSession session) throws InputException {
        session.requireService("the audit log");
        Terminal terminal = session.terminal();
        Instant from = since.isEmpty() ? Instant.EPOCH : LocalTimes.since(since, terminal.clock());
        if (check) {
            session.ask(new AuditQueries.CheckJobs());
        }
        int seen = 0;
        List<AuditEvent> page;
        do {
            page = session.ask(new AuditQueries.Events(user, from, warnings, seen))
                    .events();
            String text = switch (format) {
                case TEXT -> AuditText.events(page, terminal.clock(), terminal.style());
                case CSV -> (seen == 0 ? AuditExport.csvHeader() : "") + AuditExport.csv(page);
                case JSON -> AuditExport.json(page);
            };
            terminal.out().print(text);
            seen += page.size();
        } while (page.size() == AuditQueries.PAGE);
        if (seen == 0 && format == TableFormat.TEXT) {
            terminal.println("No entries.");
        }
        return OK;
    }
}
