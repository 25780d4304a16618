package sadvise.rule.script.directive;

import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import sadvise.script.option.GivenOption;
import sadvise.script.option.OptionOrigin;

/** Directives that sbatch accepts, but not as they were meant. */
final class MisreadDirectives {
    /** Options whose value Slurm takes as a plain name or path. */
    private static final Set<String> NAMES = Set.of(
            "output",
            "error",
            "input",
            "chdir",
            "job-name",
            "account",
            "partition",
            "qos",
            "constraint",
            "reservation",
            "dependency",
            "nodelist",
            "exclude",
            "mail-user",
            "gres",
            "export",
            "begin");

    private static final Set<String> PATHS = Set.of("output", "error", "input", "chdir");
    private static final Pattern VARIABLE = Pattern.compile("\\$[A-Za-z_{(\\d]");
    private static final Pattern ONE_HYPHEN = Pattern.compile(
            "-(?:output|error|partition|account|qos|exclusive|export|constraint|dependency|array)(?:=.*)?");

    private MisreadDirectives() {}

    /** What goes wrong, or null if nothing does. */
    static @Nullable String of(GivenOption given, String script) {
        if (!NAMES.contains(given.name()) || !(given.origin() instanceof OptionOrigin.Directive at)) {
            return null;
        }
        String option = "--" + given.name();
        String value = given.value();
        String written = script.substring(at.start(), at.end());
        if (written.indexOf('\n') >= 0 && value.startsWith("-")) {
            return option + " has no value, so it takes the next directive for one";
        }
        if (ONE_HYPHEN.matcher(written).matches()) {
            return "a long option with one hyphen is read as " + written.substring(0, 2) + " and a value";
        }
        if (value.startsWith("=")) {
            return "the equals sign becomes part of the value of " + option;
        }
        if (value.indexOf('$') >= 0 && VARIABLE.matcher(value).find()) {
            return "sbatch does not expand the variable in " + option
                    + (given.name().equals("output") || given.name().equals("error")
                            ? "; use %j, %a, %x or %u, or give it on the command line"
                            : "; give it on the command line");
        }
        if (PATHS.contains(given.name()) && value.startsWith("~/")) {
            return "sbatch does not expand the ~ in " + option + "; write the full path";
        }
        return value.startsWith("\u201c") || value.startsWith("\u2018")
                ? "typographic quotes become part of the value of " + option
                : null;
    }
}
