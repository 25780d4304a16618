package sadvise.cli.admin;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.apache.commons.csv.CSVFormat;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import sadvise.cli.Subcommand;
import sadvise.context.CommandSession;
import sadvise.job.InputException;
import sadvise.policy.AuditEvent;
import sadvise.query.AuditQueries;
import sadvise.render.json.JsonLine;
import sadvise.system.terminal.Escapes;
import sadvise.system.terminal.LocalTimes;
import sadvise.system.terminal.Terminal;
import sadvise.system.terminal.TerminalStyle;

@Command(
        name = "audit",
        description = "List refusals, caps and overrides. For admins.",
        footerHeading = "%nExamples:%n",
        footer = {"  sadvise audit --since 7d", "  sadvise audit --user u1042 --warnings --format csv"})
public final class AuditCommand extends Subcommand {
    enum Format {
        TEXT,
        CSV,
        JSON
    }

    private static final List<String> FIELDS = List.of("time", "user", "event", "limit", "job", "detail", "reason");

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
            names = "--format",
            paramLabel = "FORMAT",
            description = "text (the default), csv, or json (a line for each entry).")
    Format format = Format.TEXT;

    @Override
    protected int run(CommandSession session) throws InputException {
        session.requireService("the audit log");
        Terminal terminal = session.terminal();
        Instant from = since.isEmpty() ? Instant.EPOCH : LocalTimes.since(since, terminal.clock());
        int seen = 0;
        List<AuditEvent> page;
        do {
            page = session.ask(new AuditQueries.Events(user, from, warnings, seen))
                    .events();
            if (seen == 0 && format == Format.CSV) {
                terminal.out().println(String.join(",", FIELDS));
            }
            page.forEach(event -> terminal.out().print(render(event, terminal)));
            seen += page.size();
        } while (page.size() == AuditQueries.PAGE);
        if (seen == 0 && format == Format.TEXT) {
            terminal.out().println("No entries.");
        }
        return OK;
    }

    private String render(AuditEvent event, Terminal terminal) {
        List<String> values = List.of(
                event.at().truncatedTo(ChronoUnit.SECONDS).toString(),
                event.user(),
                event.kind().label(),
                event.limit(),
                event.job(),
                event.detail(),
                event.reason());
        TerminalStyle style = terminal.style();
        return switch (format) {
            case CSV ->
                CSVFormat.DEFAULT.format(values.stream()
                                .map(Escapes::text)
                                .map(Escapes::cell)
                                .toArray()) + "\n";
            case JSON ->
                JsonLine.of(json -> {
                            for (int i = 0; i < FIELDS.size(); i++) {
                                json.writeStringField(FIELDS.get(i), values.get(i));
                            }
                        })
                        + "\n";
            case TEXT ->
                Escapes.text(LocalTimes.local(event.at(), terminal.clock()) + "  " + event.user() + "  "
                                + event.kind().label() + "  " + event.limit()
                                + (event.job().isEmpty() ? "" : "  job " + event.job()))
                        + "\n" + style.paragraph(event.detail(), 4, 6)
                        + (event.reason().isEmpty() ? "" : style.paragraph("reason: " + event.reason(), 4, 6));
        };
    }
}
