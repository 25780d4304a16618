package sadvise.cli.advise;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import sadvise.analysis.check.ScriptConverter;
import sadvise.cli.Subcommand;
import sadvise.cli.option.LsfOptions;
import sadvise.context.CommandSession;
import sadvise.job.InputException;
import sadvise.scheduler.convert.ForeignScript;
import sadvise.scheduler.foreign.Scheduler;
import sadvise.system.OutputFile;
import sadvise.system.ScriptFile;
import sadvise.system.terminal.Escapes;
import sadvise.system.terminal.Terminal;

@Command(
        name = "convert",
        description = "Turn a PBS or LSF script into a Slurm script.",
        customSynopsis = "sadvise convert [OPTIONS] SCRIPT",
        footer = {
            "  sadvise convert align.pbs >align.sh",
            "  sadvise convert --lsf-mem-unit gb --lsf-mem-per-slot -o align.sh align.lsf",
            "",
            "What has no equivalent is listed on standard error, and in comments in the new script."
        })
public final class ConvertCommand extends Subcommand {
    @Parameters(
            paramLabel = "SCRIPT",
            description = "A PBS Pro, Torque or LSF script of up to 1 MiB, or - for standard input.")
    String script = "";

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FILE",
            description = "Write to a new file, instead of standard output.")
    @Nullable
    Path output;

    @Option(names = "--force", description = "Let --output replace a file that exists.")
    boolean force;

    @Option(
            names = "--scheduler",
            paramLabel = "NAME",
            description = "Whose script it is: pbs or lsf. By default its directives tell.")
    @Nullable
    Scheduler scheduler;

    @Mixin
    LsfOptions lsf = new LsfOptions();

    @Override
    protected int run(CommandSession session) throws InputException {
        Terminal terminal = session.terminal();
        String text = ScriptFile.textOf(script, terminal.in());
        lsf.applyTo(session);
        ForeignScript foreign = ScriptConverter.convert(session, script, text, scheduler);
        if (output == null || OutputFile.isStandardOutput(output)) {
            terminal.out().print(foreign.converted().text());
            if (terminal.out().checkError()) {
                throw new InputException("cannot write to standard output");
            }
        } else {
            write(output, foreign.converted().text());
        }
        foreign.remarks()
                .forEach(remark -> terminal.note(script + (remark.line() == 0 ? "" : ":" + remark.line()) + ": "
                        + remark.kind().label() + ": " + Escapes.text(remark.text())));
        if (!foreign.request().partitions().isEmpty()
                || !foreign.request().account().isEmpty()) {
            terminal.note(
                    script
                            + ": note: queues and accounts keep their old names; sbatch --test-only shows whether Slurm knows them");
        }
        return OK;
    }

    private void write(Path file, String text) throws InputException {
        OutputFile.check(file, List.of());
        if (force && Files.exists(file)) {
            OutputFile.replace(file, text);
        } else if (!OutputFile.holds(file, text) && !OutputFile.create(file, text, Path.of(script))) {
            throw new InputException(file + ": exists; give --force to replace it");
        }
    }
}
