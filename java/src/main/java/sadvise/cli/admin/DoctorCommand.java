package sadvise.cli.admin;

import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import sadvise.cli.Subcommand;
import sadvise.cli.option.FormatOption;
import sadvise.context.CommandSession;
import sadvise.doctor.CheckResult;
import sadvise.doctor.Doctor;
import sadvise.render.text.DoctorOutput;
import sadvise.system.terminal.Terminal;

@Command(
        name = "doctor",
        description = "Check the plugin, Java, configs, service, store and accounting, and say how to fix each fault.",
        footer = {
            "  sadvise doctor",
            "  sadvise doctor --format json",
            "",
            "It submits no job. Exits 0 if nothing needs doing, and 1 on a warning or a failure."
        })
public final class DoctorCommand extends Subcommand {

    @Mixin
    FormatOption format = new FormatOption();

    @Override
    protected int run(CommandSession session) {
        Terminal terminal = session.terminal();
        List<CheckResult> found;
        try (CommandSession quiet = session.quiet()) {
            found = new Doctor(terminal.environment(), Path.of(System.getProperty("sadvise.home", "")), quiet::ask)
                    .runChecks();
        }
        terminal.out().print(format.isJson() ? DoctorOutput.json(found) : DoctorOutput.text(found, terminal.style()));
        return found.stream().anyMatch(CheckResult::needsAction) ? WARNINGS : OK;
    }
}
