package sadvise.cli.advise;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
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
        footerHeading = "%nExamples:%n",
        footer = {
            "  sadvise convert align.pbs >align.sh",
            "  sadvise convert --lsf-mem-unit gb --lsf-mem-per-slot -o align.sh align.lsf",
            "",
            "What has no equivalent is listed on standard error, and in comments in the new script."
        })
public final class ConvertCommand extends Subcommand {
    /** What a byte that is not UTF-8 is read as. */
    private static final char UNDECODED = '\ufffd';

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
        ForeignScript foreign = lsf.read(session, session.preferences(script, text), schedulerOf(text), text);
        requireDecoded(text, terminal);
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

    private Scheduler schedulerOf(String text) throws InputException {
        if (text.isBlank()) {
            throw new InputException(script + ": is empty");
        }
        if (scheduler == Scheduler.SLURM) {
            throw new InputException("--scheduler names the scheduler to convert from: pbs or lsf");
        }
        Scheduler found = scheduler != null ? scheduler : Scheduler.of(script, text);

        if (found == Scheduler.SLURM) {
            throw new InputException(script
                    + (text.contains("#SBATCH")
                            ? ": has #SBATCH lines, so it is a Slurm script already"
                            : ": has no #PBS or #BSUB line of its own")
                    + "; to convert it anyway, give --scheduler pbs or --scheduler lsf");
        }
        return found;
    }

    /** A command whose bytes were lost in reading would no longer do the same. A comment may lose them. */
    private void requireDecoded(String text, Terminal terminal) throws InputException {
        List<String> lines =
                text.indexOf(UNDECODED) < 0 ? List.of() : text.lines().toList();
        List<Integer> damaged = IntStream.range(0, lines.size())
                .filter(i -> lines.get(i).indexOf(UNDECODED) >= 0)
                .boxed()
                .toList();
        for (int i : damaged) {
            String before = " "
                    + lines.get(i).substring(0, lines.get(i).indexOf(UNDECODED)).replaceFirst("^\\s*#(?:PBS|BSUB)", "");
            if (!before.contains(" #") && !before.contains("\t#")) {
                throw new InputException(script + ":" + (i + 1)
                        + ": is not UTF-8; save the script as UTF-8, as with: iconv -f latin1 -t utf8");
            }
        }
        if (!damaged.isEmpty()) {
            terminal.note(
                    script + ":" + (damaged.get(0) + 1) + ": note: in comments, bytes that are not UTF-8 are replaced");
        }
    }

    private void write(Path file, String text) throws InputException {
        OutputFile.check(file, List.of());
        if (force && Files.exists(file)) {
            OutputFile.write(file, text);
        } else if (!OutputFile.create(file, text, Path.of(script))) {
            throw new InputException(file + ": exists; give --force to replace it");
        }
    }
}
