package sadvise.cli.admin;

import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import sadvise.cli.Subcommand;
import sadvise.context.CommandSession;
import sadvise.doctor.CheckResult;
import sadvise.doctor.Doctor;
import sadvise.job.Plural;
import sadvise.render.json.JsonLine;
import sadvise.rule.Severity;
import sadvise.system.terminal.Escapes;
import sadvise.system.terminal.Terminal;
import sadvise.system.terminal.TerminalStyle;

@Command(
        name = "doctor",
        description = "Check the plugin, Java, configs, service, store and accounting, and give a cure for each fault.",
        footerHeading = "%nExamples:%n",
        footer = {
            "  sadvise doctor",
            "  sadvise doctor --format json",
            "",
            "It submits no job. Exits 0 if nothing needs doing, and 1 on a warning or a failure."
        })
public final class DoctorCommand extends Subcommand {
    private static final int INDENT = 18;

    enum Format {
        TEXT,
        JSON
    }

    @Option(names = "--format", paramLabel = "FORMAT", description = "text, or json for a line for each check.")
    Format format = Format.TEXT;

    @Override
    protected int run(CommandSession session) {
        Terminal terminal = session.terminal();
        List<CheckResult> found;
        try (CommandSession quiet = session.quiet()) {
            found = new Doctor(terminal.environment(), Path.of(System.getProperty("sadvise.home", "")), quiet::ask)
                    .runChecks();
        }
        found.forEach(
                each -> terminal.out().print(format == Format.JSON ? json(each) + "\n" : text(each, terminal.style())));
        long faults = found.stream().filter(CheckResult::needsAction).count();
        if (format == Format.TEXT) {
            terminal.out()
                    .println(
                            faults == 0
                                    ? "\nNothing needs doing."
                                    : "\n" + Plural.of(faults, "thing") + " to put right.");
        }
        return faults == 0 ? OK : WARNINGS;
    }

    private static String text(CheckResult diagnosis, TerminalStyle style) {
        String grade = switch (diagnosis.grade()) {
            case OK -> style.green("ok  ");
            case NOTE -> style.by(Severity.NOTE, "note");
            case WARNING -> style.by(Severity.WARNING, "warn");
            case FAILURE -> style.by(Severity.ERROR, "FAIL");
        };
        String body = diagnosis
                .text()
                .lines()
                .map(line -> style.paragraph(line, INDENT, INDENT))
                .collect(Collectors.joining());
        // A cure is left unwrapped, so that its command can be pasted.
        return grade
                + String.format("  %-12s", word(diagnosis.part()))
                + body.stripLeading()
                + (diagnosis.remedy().isEmpty()
                        ? ""
                        : " ".repeat(INDENT) + style.bold(Escapes.text(diagnosis.remedy())) + "\n");
    }

    private static String json(CheckResult diagnosis) {
        return JsonLine.of(json -> {
            json.writeStringField("part", word(diagnosis.part()));
            json.writeStringField("grade", word(diagnosis.grade()));
            json.writeStringField("message", diagnosis.text());
            json.writeStringField("cure", diagnosis.remedy().isEmpty() ? null : diagnosis.remedy());
        });
    }

    private static String word(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }
}
