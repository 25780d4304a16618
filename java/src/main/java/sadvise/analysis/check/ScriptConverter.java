package sadvise.analysis.check;

import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import sadvise.context.CommandSession;
import sadvise.job.InputException;
import sadvise.scheduler.convert.ForeignScript;
import sadvise.scheduler.foreign.Scheduler;
import sadvise.system.terminal.Terminal;

/** Reads a PBS or LSF script for conversion, and refuses one that cannot be converted safely. */
public final class ScriptConverter {
    /** What a byte that is not UTF-8 is read as. */
    private static final char UNDECODED = '\ufffd';

    private ScriptConverter() {}

    /** Converts a script of the named scheduler, or if that is null of the one that its directives show. */
    public static ForeignScript convert(
            CommandSession session, String script, String text, @Nullable Scheduler scheduler) throws InputException {
        ForeignScript foreign = read(session, script, text, schedulerOf(script, text, scheduler));
        requireDecoded(script, text, session.terminal());
        return foreign;
    }

    static ForeignScript read(CommandSession session, String script, String text, Scheduler scheduler) {
        String home = session.terminal().environment().getOrDefault("HOME", "");
        return new ForeignScript(text, scheduler, session.lsfMemory(script, text), home);
    }

    private static Scheduler schedulerOf(String script, String text, @Nullable Scheduler scheduler)
            throws InputException {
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
    private static void requireDecoded(String script, String text, Terminal terminal) throws InputException {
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
}
