package sadvise.rule.script.directive;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import sadvise.rule.Finding;
import sadvise.rule.FindingTopic;
import sadvise.rule.Severity;
import sadvise.rule.script.ScriptFinding;
import sadvise.rule.script.ScriptRule;
import sadvise.rule.script.ScriptRuleInputs;
import sadvise.script.option.GivenOption;
import sadvise.script.option.OptionOrigin;
import sadvise.script.option.SbatchError;
import sadvise.script.text.LineIndex;
import sadvise.script.text.Span;
import sadvise.script.text.TextEdit;

/** What makes sbatch refuse a script, or read a directive as something that was not meant. */
public final class DirectiveInvalid implements ScriptRule {
    private static final int MAX_FINDINGS = 20;
    private static final Pattern BROKEN_SHEBANG =
            Pattern.compile("[#!\\s]{1,4}(/(?:usr/)?bin/(?:env +)?[a-z]*sh\\b.*)", Pattern.DOTALL);

    @Override
    public String name() {
        return "directive-invalid";
    }

    @Override
    public List<ScriptFinding> diagnose(ScriptRuleInputs context) {
        List<ScriptFinding> found = new ArrayList<>();
        oldMacLineEnds(context).ifPresent(found::add);
        Set<Integer> reportedLines = new HashSet<>();
        for (SbatchError problem : context.problems()) {
            if (found.size() == MAX_FINDINGS) {
                break;
            }
            if (!(problem.origin() instanceof OptionOrigin.Directive at)) {
                found.add(ofWholeScript(problem, context));
            } else if (at.dialect() == OptionOrigin.Dialect.SBATCH && reportedLines.add(at.line())) {
                boolean mayBeProse = problem.kind() == SbatchError.Kind.STRAY_WORD
                        && DirectiveRepair.of(context.lines().text(at.line())).isEmpty();
                String hint = mayBeProse ? "; quote a value that has spaces, and start a comment with #" : "";
                found.add(ofLine(Severity.ERROR, problem.cause() + hint, at.line(), context));
            }
        }
        context.versionDependentErrors().stream()
                .limit(MAX_FINDINGS - found.size())
                .map(this::ofVersionDependent)
                .forEach(found::add);
        for (GivenOption given : context.reading().directives()) {
            String cause = found.size() < MAX_FINDINGS && !context.text().isEmpty()
                    ? MisreadDirectives.of(given, context.text())
                    : null;
            if (cause != null
                    && given.origin() instanceof OptionOrigin.Directive at
                    && isInForce(given, context)
                    && reportedLines.add(at.line())) {
                found.add(ofLine(Severity.WARNING, cause, at.line(), context));
            }
        }
        return found;
    }

    /** sbatch accepts such a script as one long first line. */
    private Optional<ScriptFinding> oldMacLineEnds(ScriptRuleInputs context) {
        String text = context.text();
        if (!text.contains("\r#SBATCH") || text.contains("\n#SBATCH")) {
            return Optional.empty();
        }
        List<TextEdit> edits = new ArrayList<>();
        for (int at = text.indexOf('\r'); at >= 0; at = text.indexOf('\r', at + 1)) {
            edits.add(new TextEdit(new Span(at, at + 1), text.startsWith("\n", at + 1) ? "" : "\n"));
        }
        String message =
                "the script's lines end in a bare CR, so sbatch sees no directive; save it with Unix line ends";
        return Optional.of(
                new ScriptFinding(warning(FindingTopic.SCRIPT, message, 1).atLine(1), context.unlessRefused(edits)));
    }

    private static boolean isInForce(GivenOption given, ScriptRuleInputs context) {
        return context.reading().components().stream()
                .anyMatch(component -> given.equals(component.options().get(given.name())));
    }

    private ScriptFinding ofLine(Severity severity, String cause, int line, ScriptRuleInputs context) {
        Optional<String> repaired = DirectiveRepair.of(context.lines().text(line));
        Finding finding = Finding.of(
                name(),
                severity,
                FindingTopic.SCRIPT,
                cause + repaired.map(DirectiveRepair::advice).orElse(""),
                severity == Severity.ERROR ? 1 : 0.4);
        return new ScriptFinding(
                finding.atLine(line),
                repaired.map(text -> new TextEdit(context.lines().span(line), text)).stream()
                        .toList());
    }

    /** The release is not known here, so what only some refuse is no error. */
    private ScriptFinding ofVersionDependent(SbatchError error) {
        Finding finding = warning(FindingTopic.SCRIPT, error.cause(), 0.8);
        return new ScriptFinding(atLineOf(error, finding));
    }

    private ScriptFinding ofWholeScript(SbatchError problem, ScriptRuleInputs context) {
        String text = context.text();
        List<TextEdit> edits = new ArrayList<>();
        String advice = "";
        switch (problem.kind()) {
            case BYTE_ORDER_MARK -> {
                advice = "; save it as UTF-8 without one";
                edits.add(new TextEdit(new Span(0, 1), ""));
            }
            case CRLF -> {
                advice = "; save it with Unix line ends";
                for (int at = text.indexOf("\r\n"); at >= 0; at = text.indexOf("\r\n", at + 1)) {
                    edits.add(new TextEdit(new Span(at, at + 1), ""));
                }
            }
            case NO_SHEBANG -> {
                advice = "; make it #!/bin/bash";
                // The mark is removed first, in a step of its own.
                if (!text.startsWith("\ufeff")) {
                    edits.addAll(shebang(context.lines()));
                }
            }
            default -> {}
        }
        Finding finding = Finding.of(name(), Severity.ERROR, FindingTopic.SCRIPT, problem.cause() + advice, 1);
        return new ScriptFinding(atLineOf(problem, finding), edits);
    }

    /** Moves up or repairs a shebang among the leading comments, or else adds one. */
    private static List<TextEdit> shebang(LineIndex lines) {
        for (int line = 1; line <= lines.count(); line++) {
            String text = lines.text(line).strip();
            Matcher broken = BROKEN_SHEBANG.matcher(text);
            if (text.startsWith("#!/") || (broken.matches() && !text.startsWith("/"))) {
                return List.of(
                        TextEdit.insert(0, (text.startsWith("#!/") ? text : "#!" + broken.group(1)) + "\n"),
                        new TextEdit(lines.whole(line), ""));
            }
            if (!text.isEmpty() && !text.startsWith("#")) {
                break;
            }
        }
        return List.of(TextEdit.insert(0, "#!/bin/bash\n"));
    }

    private static Finding atLineOf(SbatchError error, Finding finding) {
        Integer line = error.line();
        return line == null ? finding : finding.atLine(line);
    }
}
