package sadvise.rule.script.directive;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import sadvise.rule.Finding;
import sadvise.rule.FindingTopic;
import sadvise.rule.script.ScriptFinding;
import sadvise.rule.script.ScriptRule;
import sadvise.rule.script.ScriptRuleInputs;
import sadvise.script.option.DirectiveEditor;
import sadvise.script.option.GivenOption;
import sadvise.script.option.OptionOrigin;
import sadvise.script.option.SbatchError;
import sadvise.script.shell.ShellCommand;
import sadvise.script.shell.ShellScript;
import sadvise.script.submit.SbatchReading;
import sadvise.script.text.Spelling;
import sadvise.script.text.TextEdit;

/** A line that is meant as a directive, and that sbatch takes for a comment. */
public final class DirectiveIgnored implements ScriptRule {
    private static final String PREFIX = "#SBATCH";
    /** {@code ##SBATCH}, {@code # SBATCH} and {@code #!SBATCH} are the usual ways to turn one off, and do not match. */
    private static final Pattern LOOKALIKE =
            Pattern.compile("\\s*(#\\$?[A-Za-z]{4,8}:?|\\$?SBATCH)(\\s+-[-A-Za-z].*)", Pattern.DOTALL);
    /** More lines than this are not typing mistakes. */
    private static final int MAX_LINES = 200;

    private enum Cause {
        LATE,
        INDENTED,
        MISSPELT
    }

    /** An ignored line, as it should have been written, and what it would have set. */
    private record IgnoredLine(Cause cause, int line, String directive, SbatchReading reading) {
        Stream<GivenOption> options() {
            return reading.directives().stream();
        }
    }

    @Override
    public String name() {
        return "directive-ignored";
    }

    @Override
    public List<ScriptFinding> diagnose(ScriptRuleInputs context) {
        DirectiveEditor editor = new DirectiveEditor(context.text());
        List<IgnoredLine> ignored = Stream.concat(
                        inHeader(context, editor.firstCommand()), late(context, editor.firstCommand()))
                .filter(line -> wouldMatter(line, context))
                .toList();

        List<ScriptFinding> found = new ArrayList<>();
        for (Cause cause : Cause.values()) {
            List<IgnoredLine> lines =
                    ignored.stream().filter(line -> line.cause() == cause).toList();
            if (!lines.isEmpty()) {
                Finding finding = warning(FindingTopic.SCRIPT, message(lines, editor.firstCommand()), 0.8);
                found.add(new ScriptFinding(finding.atLine(lines.get(0).line()), repair(lines, context, editor)));
            }
        }
        return found;
    }

    private static Stream<IgnoredLine> inHeader(ScriptRuleInputs context, int firstCommand) {
        List<IgnoredLine> ignored = new ArrayList<>();
        // A directive that has lost its "#" is itself the first command.
        for (int line = 1;
                line <= Math.min(firstCommand, context.lines().count()) && ignored.size() < MAX_LINES;
                line++) {
            String text = context.lines().text(line);
            Matcher match = LOOKALIKE.matcher(text);
            if (!text.startsWith(PREFIX) && match.matches()) {
                IgnoredLine candidate = ignoredLine(
                        match.group(1).equals(PREFIX) ? Cause.INDENTED : Cause.MISSPELT, line, PREFIX + match.group(2));
                // "#sbatch -p gpu job.sh" is a note on how to submit.
                boolean isTypo = Spelling.distance(match.group(1).toUpperCase(Locale.ROOT), PREFIX, 2) <= 2
                        && candidate.reading().problems().stream()
                                .noneMatch(problem -> problem.kind() == SbatchError.Kind.STRAY_WORD);
                if (candidate.cause() == Cause.INDENTED || isTypo) {
                    ignored.add(candidate);
                }
            }
        }
        return ignored.stream();
    }

    private static Stream<IgnoredLine> late(ScriptRuleInputs context, int firstCommand) {

        ShellScript script = context.body().script();
        int exit = script.commands().stream()
                .filter(command -> command.program().equals("exit") && !command.nested())
                .mapToInt(ShellCommand::line)
                .min()
                .orElse(Integer.MAX_VALUE);
        return script.comments().stream()
                .filter(span -> context.text().startsWith(PREFIX, span.start()))
                .map(span -> context.lines().numberAt(span.start()))
                .filter(line -> line > firstCommand
                        && line < exit
                        && context.lines().text(line).strip().startsWith(PREFIX))
                .limit(MAX_LINES)
                .map(line ->
                        ignoredLine(Cause.LATE, line, context.lines().text(line).stripLeading()));
    }

    private static IgnoredLine ignoredLine(Cause cause, int line, String directive) {
        return new IgnoredLine(cause, line, directive, SbatchReading.ofScript("#!\n" + directive.stripTrailing()));
    }

    /** It would not if the same is in force already, or if the command line or the environment would win. */
    private static boolean wouldMatter(IgnoredLine ignored, ScriptRuleInputs context) {
        return ignored.options()
                .anyMatch(given -> context.option(given.name())
                        .map(inForce -> inForce.origin() instanceof OptionOrigin.Directive
                                && !inForce.value().equals(given.value()))
                        .orElse(true));
    }

    private static String message(List<IgnoredLine> lines, int firstCommand) {
        List<String> options = lines.stream()
                .flatMap(IgnoredLine::options)
                .map(given -> "--" + given.name())
                .distinct()
                .toList();
        String named = String.join(", ", options.subList(0, Math.min(3, options.size())))
                + (options.size() > 3 ? " and " + (options.size() - 3) + " more" : "");
        return "sbatch ignores " + named
                + switch (lines.get(0).cause()) {
                    case LATE -> ": directives must come before the first command, on line " + firstCommand;
                    case INDENTED -> ": #SBATCH must start in the first column";
                    case MISSPELT -> ": the line must start with exactly #SBATCH";
                };
    }

    /** Lines that are alternatives to each other, that need the shell, or that sbatch would refuse are left to the user. */
    private static List<TextEdit> repair(List<IgnoredLine> lines, ScriptRuleInputs context, DirectiveEditor editor) {
        List<GivenOption> options = lines.stream().flatMap(IgnoredLine::options).toList();
        boolean needsShell = options.stream().anyMatch(option -> option.value().contains("$"));
        if (needsShell
                || options.stream().map(GivenOption::name).distinct().count() < options.size()
                || (lines.get(0).cause() == Cause.LATE
                        && context.reading().components().size() > 1)) {
            return List.of();
        }
        List<TextEdit> edits = new ArrayList<>();
        for (IgnoredLine line : lines) {
            if (line.cause() == Cause.LATE) {
                edits.add(editor.add(line.directive().replace("\r", "")));
                edits.add(new TextEdit(context.lines().whole(line.line()), ""));
            } else {
                edits.add(new TextEdit(context.lines().span(line.line()), line.directive()));
            }
        }
        return context.unlessRefused(edits);
    }
}
