package sadvise.rule.script.directive;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import sadvise.job.Durations;
import sadvise.job.Memory;
import sadvise.script.option.GivenOption;
import sadvise.script.option.OptionOrigin;
import sadvise.script.option.SbatchError;
import sadvise.script.submit.SbatchReading;
import sadvise.script.text.Span;
import sadvise.script.text.TextEdit;
import sadvise.script.text.Words;

/** Fixes the common mistakes in one directive line, and keeps the result only if it ends a refusal or a misreading. */
final class DirectiveRepair {
    private static final int MAX_LENGTH = 1000;
    private static final String MEMORY = "(--(?:mem|mem-per-cpu|mem-per-gpu|tmp)[= ]\\s*)";
    private static final String TIME = "((?:--time[= ]|-t)\\s*)";
    private static final Set<String> NUMERIC =
            Set.of("mem", "mem-per-cpu", "mem-per-gpu", "time", "nodes", "ntasks", "ntasks-per-node", "cpus-per-task");
    private static final Map<String, String> PATTERNS = Words.pairs("""
            SLURM_JOB_ID=%j SLURM_JOBID=%j SLURM_ARRAY_JOB_ID=%A SLURM_ARRAY_TASK_ID=%a SLURM_JOB_NAME=%x USER=%u
            """);

    private record Correction(Pattern pattern, Function<MatchResult, String> fixed) {
        Correction(String pattern, Function<MatchResult, String> fixed) {
            this(Pattern.compile(pattern), fixed);
        }

        String apply(String options) {
            return pattern.matcher(options).replaceAll(match -> Matcher.quoteReplacement(fixed.apply(match)));
        }
    }

    private static final Correction VARIABLE = new Correction(
            "\\$\\{(\\w+)}|\\$(\\w+)",
            match -> PATTERNS.getOrDefault(match.group(match.group(1) == null ? 2 : 1), match.group()));

    private static final List<Correction> CORRECTIONS = List.of(
            new Correction("[\u00a0\u202f]", match -> " "),
            new Correction("^:(?=\\s)", match -> ""),
            new Correction("[\u201c\u201d\u2018\u2019]", match -> "\""),
            new Correction(
                    "(?<=\\s)[-\u2010-\u2015\u2212]{1,3}([A-Za-z][A-Za-z_-]{2,})(?=[=\\s]|$)",
                    DirectiveRepair::longOption),
            new Correction("(?<=\\s)[\u2010-\u2015\u2212](?=[A-Za-z])", match -> "-"),
            new Correction("(?<=\\s)(--?) +(?=[A-Za-z])", match -> match.group(1)),
            new Correction("(?<=\\s)(--[\\w-]+)(?: += *|= +)(?=[^\\s-])", match -> match.group(1) + "="),
            new Correction("(?<=\\s)(-[A-Za-z]) *= *", match -> match.group(1) + " "),
            new Correction("(?<=\\S), +(?=[^\\s-])", match -> ","),
            new Correction(
                    "(?i)" + MEMORY + "(\\d{1,9}(?:\\.\\d{1,9})?) ?([KMGT])(?:i?B|i)?(?=\\s|$)",
                    match -> match.group(1) + memory(match)),
            new Correction(
                    "(?i)" + TIME + "(\\d{1,4}) ?(d|days?|h|hrs?|hours?|m|mins?|minutes?)(?=\\s|$)",
                    match -> match.group(1) + time(match)),
            new Correction(
                    TIME + "(\\d{1,3}):(\\d\\d:\\d\\d:\\d\\d)(?=\\s|$)",
                    match -> match.group(1) + match.group(2) + "-" + match.group(3)),
            new Correction("(?<=\\s)(?:--output|--error|-o|-e)[= ]\\s*\\S+", match -> VARIABLE.apply(match.group())));

    private DirectiveRepair() {}

    static Optional<String> of(String line) {
        if (line.length() > MAX_LENGTH || !line.startsWith("#SBATCH")) {
            return Optional.empty();
        }
        int comment = line.indexOf('#', 1);
        String options = line.substring("#SBATCH".length(), comment < 0 ? line.length() : comment);
        for (Correction correction : CORRECTIONS) {
            options = correction.apply(options);
        }
        String fixed = withProseAsComment(
                withNamesCorrected("#SBATCH" + options + (comment < 0 ? "" : line.substring(comment))));
        SbatchReading reading = read(fixed);
        boolean clean = !isRefused(reading)
                && (isRefused(read(line))
                        || reading.directives().stream()
                                .allMatch(given -> MisreadDirectives.of(given, source(fixed)) == null));
        return clean && !fixed.equals(line) && !reading.directives().isEmpty() ? Optional.of(fixed) : Optional.empty();
    }

    /** The fixed line as advice for a message, if it holds nothing but option names and numbers. */
    static String advice(String fixed) {
        List<GivenOption> options = read(fixed).directives();
        return options.stream().allMatch(given -> NUMERIC.contains(given.name()))
                ? options.stream()
                        .map(given -> given.option().toString())
                        .collect(Collectors.joining(" ", "; write ", ""))
                : "";
    }

    /** Options that conflict or need others can be judged only with the whole script. */
    private static boolean isRefused(SbatchReading reading) {
        return reading.problems().stream().anyMatch(problem -> problem.kind() != SbatchError.Kind.CONFLICT);
    }

    private static String source(String line) {
        return "#!\n" + line.stripTrailing();
    }

    private static SbatchReading read(String line) {
        return SbatchReading.ofScript(source(line));
    }

    /** One hyphen may be right, as in {@code -pgpu}; two are put in only where they make a known option. */
    private static String longOption(MatchResult match) {
        String doubled = "--" + match.group(1);
        if (!match.group().equals("-" + match.group(1))) {
            return doubled;
        }
        return read("#SBATCH " + doubled + " 1").directives().stream()
                        .anyMatch(given -> given.name().equals(match.group(1)))
                ? doubled
                : match.group();
    }

    private static String withNamesCorrected(String line) {
        List<TextEdit> edits = new ArrayList<>();
        int shift = source("").length();
        for (SbatchError problem : read(line).problems()) {
            if (problem.kind() == SbatchError.Kind.UNKNOWN_OPTION
                    && !problem.option().isEmpty()
                    && problem.origin() instanceof OptionOrigin.Directive at) {
                int start = at.start() - shift;
                int end = start
                        + Words.before(line.substring(start, at.end() - shift), '=')
                                .length();
                edits.add(new TextEdit(new Span(start, end), "--" + problem.option()));
            }
        }
        return TextEdit.apply(line, edits);
    }

    /** Several words after a number are a comment that lacks its sign. After a name they may be part of the name. */
    private static String withProseAsComment(String line) {
        SbatchReading reading = read(line);
        if (reading.directives().size() == 1
                && NUMERIC.contains(reading.directives().get(0).name())
                && reading.problems().size() == 1
                && reading.problems().get(0).kind() == SbatchError.Kind.STRAY_WORD
                && reading.problems().get(0).origin() instanceof OptionOrigin.Directive at) {
            int start = at.start() - source("").length();
            String rest = line.substring(start);
            if (Words.split(Words.before(rest, '#')).size() > 1
                    && !rest.contains("=")
                    && !Character.isDigit(rest.charAt(0))) {
                return line.substring(0, start) + "# " + rest;
            }
        }
        return line;
    }

    private static String memory(MatchResult match) {
        String unit = match.group(3).toUpperCase(Locale.ROOT);
        if (!match.group(2).contains(".")) {
            return match.group(2) + unit;
        }
        BigDecimal kib = new BigDecimal(match.group(2)).multiply(BigDecimal.valueOf(1L << (10 * "KMGT".indexOf(unit))));
        return Memory.parseOption(kib.setScale(0, RoundingMode.UP).toPlainString() + "K")
                .map(Memory::option)
                .orElse(match.group(2) + unit);
    }

    private static String time(MatchResult match) {
        char unit = Character.toLowerCase(match.group(3).charAt(0));
        return Durations.format(
                Duration.ofMinutes(Long.parseLong(match.group(2)) * (unit == 'd' ? 24 * 60 : unit == 'h' ? 60 : 1)));
    }
}
