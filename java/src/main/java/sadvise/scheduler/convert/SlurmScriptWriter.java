package sadvise.scheduler.convert;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import sadvise.job.SlurmOption;
import sadvise.scheduler.foreign.ConversionRemark;
import sadvise.scheduler.foreign.PbsOrLsfDirective;
import sadvise.scheduler.foreign.Scheduler;
import sadvise.scheduler.foreign.ScriptSource;
import sadvise.scheduler.foreign.Translation;
import sadvise.script.text.Words;

/** Writes the Slurm script: each directive's options where it stood, and every other line as it was but for its variables. */
final class SlurmScriptWriter {
    private static final Pattern PLAIN = Pattern.compile("[^\\s\"'\\\\#]*");

    private final ScriptSource source;
    private final Scheduler scheduler;
    private final Map<Integer, PbsOrLsfDirective> directives;
    private final Translation translation;
    private final VariableTranslator variables;
    private final StringBuilder text = new StringBuilder();
    private final List<Integer> origins = new ArrayList<>();

    SlurmScriptWriter(
            ScriptSource source,
            Scheduler scheduler,
            List<PbsOrLsfDirective> directives,
            Translation translation,
            VariableTranslator variables) {
        this.source = source;
        this.scheduler = scheduler;
        this.directives = directives.stream().collect(Collectors.toMap(PbsOrLsfDirective::line, Function.identity()));
        this.translation = translation;
        this.variables = variables;
    }

    ConvertedScript write() {
        int first = source.line(1).stripLeading().startsWith("#!") ? 2 : 1;
        String shebang = shebang(first == 2);
        List<String> preamble = variables.preamble(shebang);
        remarkOnLines();
        Map<Integer, List<Translation.OptionAtLine>> options =
                translation.options().stream().collect(Collectors.groupingBy(placed -> placeOf(placed.line())));
        Map<Integer, List<ConversionRemark>> remarks =
                translation.remarks().stream().collect(Collectors.groupingBy(remark -> placeOf(remark.line())));
        int lastDirective = directives.keySet().stream()
                .filter(line -> placeOf(line) != 0)
                .max(Comparator.naturalOrder())
                .orElse(0);
        Runnable closeHeader =
                () -> block(options.getOrDefault(0, List.of()), remarks.getOrDefault(0, List.of()), "", 0);

        add(shebang, first - 1);
        if (lastDirective == 0) {
            closeHeader.run();
        }
        int number = first;
        while (number < source.firstCommand()) {
            PbsOrLsfDirective directive = directives.get(number);
            if (directive != null) {
                block(
                        options.getOrDefault(number, List.of()),
                        remarks.getOrDefault(number, List.of()),
                        directive.comment(),
                        number);
            } else if (!source.line(number).strip().equals(":")) {
                // Whatever continues another scheduler's directive must not be run.
                String line = commentedOut(number);
                add(line.isBlank() || line.stripLeading().startsWith("#") ? line : "## " + line, number);
            }
            if (number == lastDirective) {
                closeHeader.run();
            }
            number = 1 + (directive == null ? number : directive.lastLine());
        }
        preamble.forEach(line -> add(line, 0));
        for (; number <= source.count(); number++) {
            add(source.looksLikeDirective(number) ? commentedOut(number) : variables.translate(number), number);
        }
        return new ConvertedScript(text.toString(), List.copyOf(origins));
    }

    /** The directive at which something from a line is written, or 0 for the end of the directives. */
    private int placeOf(int line) {
        return line < source.firstCommand() && directives.containsKey(line) ? line : 0;
    }

    private String shebang(boolean written) {
        String shell = translation.shell();
        if (!written) {
            String added = "#!" + (shell.matches("/[\\w/.-]+") ? shell : "/bin/bash");
            translation.differs(0, "sbatch needs an interpreter on the first line, so " + added + " is added");
            return added;
        }
        String line = source.line(1).strip();
        if (!shell.isEmpty()
                && !Words.split(line.substring(2)).stream()
                        .map(Words::baseName)
                        .toList()
                        .contains(Words.baseName(shell))) {
            translation.noEquivalent(0, "-S " + shell + ": Slurm runs the interpreter on the #! line");
        }
        return line;
    }

    private void remarkOnLines() {
        if (source.wasNormalized()) {
            translation.differs(0, "DOS line ends and any byte order mark are taken out, as sbatch refuses them");
        }
        for (int number = 1; number <= source.count(); number++) {
            if (source.isQuoted(number)
                    && source.looksLikeDirective(number)
                    && !source.line(number).stripLeading().startsWith("#S")) {
                // sbatch reads #PBS and #BSUB lines even there, and lets them override.
                translation.set(0, "ignore-pbs", "");
                translation.noEquivalent(
                        0,
                        "the directives in a here-document or a quotation are for a job that this script writes, and stay as they are; convert a copy of that job");
            }
            for (Scheduler other : Scheduler.values()) {
                if (other != scheduler && source.isDirective(number, other)) {
                    translation.differs(0, "the script's own " + other.prefix() + " lines are commented out");
                }
            }
        }
    }

    private void block(
            List<Translation.OptionAtLine> options, List<ConversionRemark> remarks, String comment, int line) {
        if (!comment.isEmpty() && options.size() != 1) {
            add("# " + comment.replaceFirst("^#+\\s*", ""), line);
        }
        for (Translation.OptionAtLine placed : options) {
            add(
                    "#SBATCH " + quoted(placed.option())
                            + (options.size() == 1 && !comment.isEmpty() ? "  " + comment : ""),
                    placed.line());
        }
        remarks.forEach(remark -> add("# " + remark.kind().label() + ": " + remark.text(), remark.line()));
    }

    private String commentedOut(int number) {
        return source.looksLikeDirective(number) && !source.isQuoted(number)
                ? source.line(number).replaceFirst("#", "##")
                : source.line(number);
    }

    private static String quoted(SlurmOption option) {
        return PLAIN.matcher(option.value()).matches()
                ? option.toString()
                : "--" + option.name() + "=\""
                        + option.value().replace("\\", "\\\\").replace("\"", "\\\"") + "\"";
    }

    private void add(String line, int origin) {
        int end = line.length();
        while (end > 0 && line.charAt(end - 1) == '\r') {
            end--;
        }
        text.append(line, 0, end).append('\n');
        origins.add(origin);
    }
}
