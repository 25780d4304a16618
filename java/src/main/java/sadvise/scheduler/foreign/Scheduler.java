package sadvise.scheduler.foreign;

import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import sadvise.job.InputException;

/** The schedulers whose scripts can be read. */
public enum Scheduler {
    SLURM("Slurm", "#SBATCH", "sbatch"),
    PBS("PBS", "#PBS", "qsub"),
    LSF("LSF", "#BSUB", "bsub");

    private final String title;
    private final String prefix;
    private final String command;

    Scheduler(String title, String prefix, String command) {
        this.title = title;
        this.prefix = prefix;
        this.command = command;
    }

    /**
     * Whose script this is. One with any {@code #SBATCH} line, or with no directive at all, is Slurm's. Lines in a
     * here-document belong to another job, and count only in a script with none of its own.
     *
     * @param name what to call the script when it could be PBS's or LSF's
     */
    public static Scheduler of(String name, String text) throws InputException {
        if (!text.contains(PBS.prefix) && !text.contains(LSF.prefix)) {
            return SLURM;
        }
        ScriptSource source = new ScriptSource(text);
        if (source.hasDirectivesOf(SLURM)) {
            return SLURM;
        }
        boolean pbs = source.hasDirectivesOf(PBS);
        boolean lsf = source.hasDirectivesOf(LSF);
        if (pbs && lsf) {
            throw new InputException(name
                    + ": has both #PBS and #BSUB lines; say which to read with --scheduler pbs or --scheduler lsf");
        }
        return pbs ? PBS : lsf ? LSF : writtenBy(text);
    }

    /** Whose jobs a script writes, as in a here-document. Slurm's, unless all are PBS's or all LSF's. */
    private static Scheduler writtenBy(String text) {
        List<Scheduler> found = Stream.of(values())
                .filter(one -> text.lines().anyMatch(line -> line.stripLeading().startsWith(one.prefix + " ")))
                .toList();
        return found.size() == 1 ? found.get(0) : SLURM;
    }

    /** Whether any line starts as some scheduler's directive does. */
    public static boolean hasDirective(String text) {
        ScriptSource source = new ScriptSource(text);
        return Stream.of(values()).anyMatch(source::hasDirectivesOf);
    }

    public String title() {
        return title;
    }

    /** As {@code --scheduler} takes it. */
    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }

    public String prefix() {
        return prefix;
    }

    String command() {
        return command;
    }
}
