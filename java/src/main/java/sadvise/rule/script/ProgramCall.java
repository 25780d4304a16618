package sadvise.rule.script;

import java.util.List;
import java.util.Set;
import sadvise.script.shell.ShellCommand;
import sadvise.script.shell.ShellWord;
import sadvise.script.submit.SubmitCommandLine;
import sadvise.script.text.Words;

/**
 * A command with its wrappers, such as {@code time}, {@code conda run} or {@code apptainer exec}, taken off.
 *
 * @param program without its directory; it holds {@link ShellWord#UNKNOWN} when it cannot be told
 * @param launcher the launcher that starts it, or empty
 */
public record ProgramCall(
        ShellCommand command,
        String program,
        List<ShellWord> arguments,
        String launcher,
        List<ShellWord> launcherOptions) {
    private static final Set<String> PREFIXES = Set.of(
            "time",
            "nice",
            "ionice",
            "nohup",
            "exec",
            "command",
            "env",
            "timeout",
            "stdbuf",
            "numactl",
            "taskset",
            "xvfb-run",
            "shifter");
    private static final Set<String> ENVIRONMENTS =
            Set.of("conda", "mamba", "micromamba", "pixi", "uv", "poetry", "pipenv");
    private static final Set<String> CONTAINERS = Set.of("apptainer", "singularity");
    /** The wrappers' flags whose value is a word of its own that could be taken for the program. */
    private static final Set<String> VALUE_FLAGS = Set.of(
            "-B",
            "--bind",
            "--overlay",
            "--env",
            "--env-file",
            "-H",
            "--home",
            "--pwd",
            "--cwd",
            "-W",
            "--workdir",
            "--mount",
            "-S",
            "--scratch",
            "-o",
            "-f",
            "--format",
            "--output",
            "-n",
            "--name",
            "--prefix",
            "-u",
            "-s",
            "--signal",
            "--image");

    static ProgramCall of(ShellCommand command, KnownPrograms programs) {
        List<ShellWord> words = command.words();
        String launcher = "";
        List<ShellWord> launcherOptions = List.of();
        int at = 0;
        while (at < words.size() - 1) {
            String name = Words.baseName(words.get(at).text());
            String verb = words.get(at + 1).text();
            int next;
            if (PREFIXES.contains(name) && !(name.equals("command") && verb.equals("-v"))) {
                next = operand(words, at + 1, false);
            } else if (ENVIRONMENTS.contains(name) && verb.equals("run")) {
                next = operand(words, at + 2, true);
            } else if (CONTAINERS.contains(name) && verb.equals("exec")) {
                next = operand(words, at + 2, false) + 1;
            } else if (launcher.isEmpty() && programs.is(KnownPrograms.Kind.LAUNCHER, name)) {
                next = launched(name, words, at + 1, programs);
                launcher = name;
                launcherOptions = words.subList(at + 1, next);
            } else {
                break;
            }
            at = next;
        }
        String program = at < words.size() ? Words.baseName(words.get(at).text()) : String.valueOf(ShellWord.UNKNOWN);
        List<ShellWord> arguments = words.subList(Math.min(at + 1, words.size()), words.size());
        return new ProgramCall(command, program, arguments, launcher, launcherOptions);
    }

    public boolean isLaunched() {
        return !launcher.isEmpty();
    }

    private static int operand(List<ShellWord> words, int from, boolean takesPrefix) {
        int at = from;
        while (at < words.size()) {
            String word = words.get(at).text();
            if (VALUE_FLAGS.contains(word) || (takesPrefix && word.equals("-p"))) {
                at += 2;
            } else if (word.isEmpty()
                    || word.startsWith("-")
                    || word.contains("=")
                    || Character.isDigit(word.charAt(0))) {
                at++;
            } else {
                break;
            }
        }
        return at;
    }

    /** Only srun's options are known. After another launcher, a word that follows a flag is taken for its value. */
    private static int launched(String launcher, List<ShellWord> words, int from, KnownPrograms programs) {
        List<String> rest =
                words.subList(from, words.size()).stream().map(ShellWord::text).toList();
        if (launcher.equals("srun")) {
            SubmitCommandLine srun = SubmitCommandLine.parse(launcher, rest);
            return words.size()
                    - (srun.command().isEmpty() ? 0 : 1 + srun.arguments().size());
        }
        for (int i = 0; i < rest.size(); i++) {
            String word = rest.get(i);
            boolean isValue =
                    i > 0 && rest.get(i - 1).startsWith("-") && !rest.get(i - 1).contains("=");
            if (!word.startsWith("-")
                    && (!isValue
                            || word.startsWith("./")
                            || programs.is(KnownPrograms.Kind.THREADED, Words.baseName(word)))) {
                return from + i;
            }
        }
        return words.size();
    }
}
