package sadvise.scheduler.foreign;

import java.util.BitSet;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import sadvise.script.shell.ShellScript;
import sadvise.script.text.LineIndex;
import sadvise.script.text.Span;

/** A script's lines, without a byte order mark or DOS line ends. They count from 1. */
public final class ScriptSource {
    private static final Pattern LINE_END = Pattern.compile("(?<!\r)\r++\n");

    private final List<String> lines;
    private final BitSet quoted = new BitSet();
    private final BitSet ofAnotherJob = new BitSet();
    private final int firstCommand;
    private final boolean normalized;

    public ScriptSource(String saved) {
        String bare = saved.startsWith("\ufeff") ? saved.substring(1) : saved;
        String text = bare.indexOf('\n') < 0
                ? bare.replace('\r', '\n')
                : LINE_END.matcher(bare).replaceAll("\n");
        normalized = !text.equals(saved);
        lines = List.of((text.endsWith("\n") ? text.substring(0, text.length() - 1) : text).split("\n", -1));
        firstCommand = findFirstCommand();
        if (IntStream.rangeClosed(firstCommand, count()).anyMatch(this::looksLikeDirective)) {
            findQuoted(text);
        }
    }

    public int count() {
        return lines.size();
    }

    public String line(int number) {
        return lines.get(number - 1);
    }

    /** The number of the first line that is run; one past the end if there is none. */
    public int firstCommand() {
        return firstCommand;
    }

    /** Whether a byte order mark or DOS line ends were taken out. */
    public boolean wasNormalized() {
        return normalized;
    }

    /** Whether a line that starts with a hash is part of a here-document or a quotation. */
    public boolean isQuoted(int number) {
        return quoted.get(number);
    }

    /** Whether a line is in a here-document that has directives of its own. */
    public boolean isOfAnotherJob(int number) {
        return ofAnotherJob.get(number);
    }

    /** The lines that this job runs. */
    public IntStream commands() {
        return IntStream.rangeClosed(firstCommand, count())
                .filter(number ->
                        !isOfAnotherJob(number) && !line(number).stripLeading().startsWith("#"));
    }

    public boolean mentions(Pattern pattern) {
        return commands().anyMatch(number -> pattern.matcher(line(number)).find());
    }

    boolean hasDirectivesOf(Scheduler scheduler) {
        return IntStream.rangeClosed(1, count()).anyMatch(number -> isDirective(number, scheduler));
    }

    public boolean isDirective(int number, Scheduler scheduler) {
        String line = line(number).stripLeading();
        int after = scheduler.prefix().length();
        return !isQuoted(number)
                && line.startsWith(scheduler.prefix())
                && line.length() > after
                && " \t-\u00a0".indexOf(line.charAt(after)) >= 0;
    }

    /** Whether sbatch would take a line for a directive, which it does by its first letters alone. */
    public boolean looksLikeDirective(int number) {
        String line = line(number).stripLeading();
        return line.startsWith("#PBS")
                || line.startsWith("#BSUB")
                || line.startsWith("#SBATCH")
                || line.startsWith("#SLURM");
    }

    /** The last line of a directive, which a backslash may continue. */
    int endOfDirective(int number) {
        int last = number;
        while (last < count()
                && line(last).endsWith("\\")
                && !looksLikeDirective(last + 1)
                && !line(last).contains(" #")) {
            last++;
        }
        return last;
    }

    private int findFirstCommand() {
        int number = 1;
        while (number <= count()) {
            String line = line(number).strip();
            if (!line.isEmpty() && !line.startsWith("#") && !(number == 1 && line.equals(":"))) {
                break;
            }
            number = 1
                    + (isDirective(number, Scheduler.PBS) || isDirective(number, Scheduler.LSF)
                            ? endOfDirective(number)
                            : number);
        }
        return number;
    }

    private void findQuoted(String text) {
        ShellScript script = ShellScript.read(text);
        LineIndex index = new LineIndex(text);
        BitSet comments = new BitSet();
        script.comments().forEach(comment -> comments.set(index.numberAt(comment.start())));
        for (Span document : script.hereDocuments()) {
            int first = index.numberAt(document.start());
            int last = Math.min(count(), index.numberAt(Math.max(document.start(), document.end() - 1)));
            if (first >= firstCommand && first <= last) {
                quoted.set(first, last + 1);
                ofAnotherJob.set(
                        first, last + 1, IntStream.rangeClosed(first, last).anyMatch(this::looksLikeDirective));
            }
        }
        for (int number = firstCommand; script.understood() && number <= count(); number++) {
            if (looksLikeDirective(number) && !comments.get(number)) {
                quoted.set(number);
            }
        }
    }
}
