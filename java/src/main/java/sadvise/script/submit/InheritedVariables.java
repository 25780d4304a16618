package sadvise.script.submit;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import sadvise.script.shell.ShellCommand;
import sadvise.script.shell.ShellWord;

/** Finds work that depends on the submitting shell's variables, as in {@code SIZE=900 sbatch job.sh}. sadvise never sees those. */
final class InheritedVariables {
    /** One that a slash follows is only where something is. */
    private static final Pattern USE = Pattern.compile("\\$\\{?([A-Z][A-Z\\d_]*+)(?![\\w\\[]|}?\"?/)");

    /** Those that Slurm, the shell or a module sets, and those that name a place, an environment or a secret. */
    private static final Pattern STANDARD = Pattern.compile(
            "(?:SLURM|PBS|LSB|BASH|CUDA|EB|CONDA|OMP)\\w*|\\w*(?:DIR|PATH|HOME|ROOT|PREFIX|SCRATCH|TMP|WORK|FLAGS|PWD|HOST|USER)\\w*"
                    + "|\\w*(?:ENV|KEY|TOKEN)|OPTARG|OPTIND|RANDOM|SECONDS|LOGNAME|UID|SHELL|IFS|NF|NR");

    /** A variable that is named without a dollar sign may be set there. */
    private static final Pattern MENTION = Pattern.compile("(?<![\\w$])(?<!\\$\\{)[A-Z][A-Z\\d_]*+");

    private InheritedVariables() {}

    /**
     * @param working the script's assignments, and those of its commands that do work
     * @param exported the names that {@code --export} gives values
     */
    static boolean areUsed(String script, List<ShellCommand> working, Set<String> exported) {
        Set<String> used = working.stream()
                .flatMap(command -> Stream.concat(
                        command.words().stream(), command.assignments().stream().map(ShellCommand.Assignment::value)))
                .filter(word -> !word.isKnown())
                .map(ShellWord::raw)
                .flatMap(raw -> USE.matcher(raw).results().map(use -> use.group(1)))
                .filter(name -> !STANDARD.matcher(name).matches() && !exported.contains(name))
                .collect(Collectors.toCollection(HashSet::new));
        if (!used.isEmpty()) {
            ScriptBody.lines(script)
                    .filter(line -> !line.startsWith("echo "))
                    .flatMap(line -> MENTION.matcher(line).results())
                    .map(MatchResult::group)
                    .forEach(used::remove);
        }
        return !used.isEmpty();
    }
}
