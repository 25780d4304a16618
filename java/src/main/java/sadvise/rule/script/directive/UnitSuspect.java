package sadvise.rule.script.directive;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import sadvise.job.Change;
import sadvise.job.Memory;
import sadvise.job.MemoryRequest;
import sadvise.rule.Finding;
import sadvise.rule.FindingTopic;
import sadvise.rule.script.ScriptFinding;
import sadvise.rule.script.ScriptRule;
import sadvise.rule.script.ScriptRuleInputs;
import sadvise.script.option.GivenOption;
import sadvise.script.option.OptionOrigin;
import sadvise.script.option.SbatchError;
import sadvise.script.text.Words;

/** A memory or time whose unit is not the one that the user seems to mean. */
public final class UnitSuspect implements ScriptRule {
    /** Hardly any real program starts in fewer megabytes than this. */
    private static final int TOO_FEW_MIB = 100;
    /** Gigabytes, when a comment says so, up to the size of the largest nodes. */
    private static final int MOST_GIB = 999;

    private static final Set<Integer> DAYS_IN_HOURS = Set.of(24, 36, 48, 72, 96, 144, 168);
    private static final Pattern TIME = Pattern.compile("(\\d{1,3})(?::([0-5]\\d))?");
    private static final Pattern SAYS_HOURS = Pattern.compile("(?i)hour|\\bhrs?\\b|\\d ?h\\b|\\bh+:m+\\b");
    private static final Pattern SAYS_OTHERWISE = Pattern.compile("(?i)sec|:s+\\b|\\d ?min|in min|\\bmb\\b|megab");
    private static final Pattern SAYS_GIGABYTES = Pattern.compile("(?i)gi?b\\b|\\d ?g\\b|\\bgig");

    @Override
    public String name() {
        return "unit-suspect";
    }

    @Override
    public List<ScriptFinding> diagnose(ScriptRuleInputs context) {
        List<ScriptFinding> found = new ArrayList<>();
        for (MemoryRequest.Kind kind : MemoryRequest.Kind.values()) {
            given(context, kind.option())
                    .flatMap(given -> memory(context, given, kind))
                    .ifPresent(found::add);
        }
        given(context, "time").flatMap(given -> time(context, given)).ifPresent(found::add);
        return found;
    }

    /** What PBS and LSF lines mean is another rule's matter, and so is a unit after a space, as in {@code 4 GB}. */
    private static Optional<GivenOption> given(ScriptRuleInputs context, String name) {
        return context.option(name)
                .filter(given -> !(given.origin() instanceof OptionOrigin.Directive at)
                        || (at.dialect() == OptionOrigin.Dialect.SBATCH && !hasStrayWord(context, at.line())));
    }

    private static boolean hasStrayWord(ScriptRuleInputs context, int line) {
        return context.problems().stream()
                .anyMatch(problem ->
                        problem.kind() == SbatchError.Kind.STRAY_WORD && Objects.equals(problem.line(), line));
    }

    private Optional<ScriptFinding> memory(ScriptRuleInputs context, GivenOption given, MemoryRequest.Kind kind) {
        Integer number = Words.number(given.value());
        if (number == null || number == 0 || number > MOST_GIB) {
            return Optional.empty();
        }
        String comment = comment(context, given);
        boolean commentDisagrees = SAYS_GIGABYTES.matcher(comment).find()
                && !SAYS_OTHERWISE.matcher(comment).find();
        Memory whole = context.effective().memoryPerNode();
        boolean tooFew = number < TOO_FEW_MIB
                && whole != null
                && whole.mib() < 4 * TOO_FEW_MIB
                && !SAYS_OTHERWISE.matcher(comment).find()
                && (!context.body().computeCalls().isEmpty()
                        || !context.body().script().understood()
                        || number <= 16);
        if (!commentDisagrees && !tooFew) {
            return Optional.empty();
        }
        String message = given.option() + " is " + number + " megabytes, "
                + (commentDisagrees ? "but its comment speaks of gigabytes" : "too little for most programs to start");
        return Optional.of(finding(
                FindingTopic.MEMORY,
                message,
                given,
                new Change.OfMemory(new MemoryRequest(kind, Memory.ofGib(number)))));
    }

    private Optional<ScriptFinding> time(ScriptRuleInputs context, GivenOption given) {
        Matcher match = TIME.matcher(given.value());
        if (!match.matches()) {
            return Optional.empty();
        }
        int first = Integer.parseInt(match.group(1));
        int second = match.group(2) == null ? 0 : Integer.parseInt(match.group(2));
        String comment = comment(context, given);
        // "--time=120 # 2 hours" is right, so the comment must name this very number or a format.
        boolean namesOtherNumber = comment.chars().anyMatch(Character::isDigit)
                && !Pattern.compile("(?<![\\d.])0*" + first + "(?![\\d.])")
                        .matcher(comment)
                        .find();
        boolean commentDisagrees = SAYS_HOURS.matcher(comment).find() && !namesOtherNumber;
        boolean looksLikeHours = match.group(2) != null && second == 0 && DAYS_IN_HOURS.contains(first);
        if (first + second == 0 || SAYS_OTHERWISE.matcher(comment).find() || !(commentDisagrees || looksLikeHours)) {
            return Optional.empty();
        }
        String message = given.option() + " is " + (first + (second > 0 ? 1 : 0)) + " min, "
                + (commentDisagrees ? "but its comment speaks of hours" : "not " + first + " hours");
        return Optional.of(finding(
                FindingTopic.TIME,
                message,
                given,
                new Change.OfTime(Duration.ofHours(first).plusMinutes(second))));
    }

    private static String comment(ScriptRuleInputs context, GivenOption given) {
        if (!(given.origin() instanceof OptionOrigin.Directive at)
                || context.text().isEmpty()) {
            return "";
        }
        String line = context.lines().text(at.line());
        int hash = line.indexOf('#', 1);
        return hash < 0 ? "" : line.substring(hash);
    }

    private ScriptFinding finding(FindingTopic topic, String message, GivenOption given, Change change) {
        Finding finding = warning(topic, message, 0.9).suggesting(List.of(change));
        return new ScriptFinding(
                given.origin() instanceof OptionOrigin.Directive at ? finding.atLine(at.line()) : finding);
    }
}
