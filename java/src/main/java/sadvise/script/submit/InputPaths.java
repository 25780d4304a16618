package sadvise.script.submit;

import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sadvise.script.shell.ShellCommand;
import sadvise.script.shell.ShellScript;
import sadvise.script.shell.ShellWord;
import sadvise.script.text.Words;

/** The words of a submission that may name its input files. */
public final class InputPaths {
    private static final int MAX_PATHS = 32;
    private static final int MAX_LENGTH = 1024;
    private static final Set<String> OUTPUT_FLAGS = Set.of("-o", "-O", "-out", "-S", "of");
    /** Commands whose arguments are no data of the job, or are written. */
    private static final Set<String> READ_NOTHING = Set.of(
            "echo", "printf", "module", "ml", "source", ".", "conda", "mamba", "spack", "mkdir", "rm", "touch", "tee",
            "ls", "chmod", "ln", "[", "[[", "test", "wget", "curl", "pip", "git");

    private static final Set<String> COPIERS = Set.of("cp", "mv", "rsync", "scp");
    /** Programs and container images are named beside inputs, but say nothing of the data's size. */
    private static final Set<String> CODE =
            Set.of("sh", "py", "R", "pl", "jl", "jar", "sif", "simg", "sqsh", "ext3", "log", "out", "err");

    private final Set<String> inputs = new LinkedHashSet<>();
    private final Set<String> outputs = new HashSet<>();
    private String directory = "";

    private InputPaths() {}

    /** At most 32 paths. A relative one is relative to the job's directory. */
    public static List<String> named(@Nullable String scriptText, List<String> scriptArguments) {
        InputPaths fromScript = new InputPaths();
        if (scriptText != null) {
            ShellScript.read(scriptText, scriptArguments).commands().forEach(fromScript::add);
        }
        InputPaths fromArguments = new InputPaths();
        fromArguments.outputs.addAll(fromScript.outputs);
        fromArguments.addWords(scriptArguments);
        return Stream.concat(fromArguments.inputs.stream(), fromScript.inputs.stream())
                .distinct()
                .limit(MAX_PATHS)
                .toList();
    }

    private void add(ShellCommand command) {
        List<String> arguments =
                command.words().stream().skip(1).map(ShellWord::text).toList();
        String program = command.program();
        command.inputs().forEach(word -> input(word.text()));
        if (program.equals("cd")) {
            directory = directoryAfter(command);
        } else if (COPIERS.contains(program) && !arguments.isEmpty()) {
            addWords(arguments.subList(0, arguments.size() - 1));
            output(arguments.get(arguments.size() - 1));
        } else if (!READ_NOTHING.contains(program)) {
            addWords(arguments);
        }
        command.outputs().forEach(word -> output(word.text()));
    }

    private String directoryAfter(ShellCommand cd) {
        ShellWord target = cd.words().size() == 2 ? cd.words().get(1) : null;
        if (target != null && target.raw().contains("SLURM_SUBMIT_DIR")) {
            return "";
        }
        return target == null || cd.nested() ? String.valueOf(ShellWord.UNKNOWN) : located(target.text());
    }

    private void addWords(List<String> words) {
        String previous = "";
        for (String word : words) {
            int equals = word.indexOf('=');
            String flag = equals < 0 ? previous : word.substring(0, equals);
            if (OUTPUT_FLAGS.contains(flag) || flag.startsWith("--out") || flag.startsWith("OUT") || flag.equals("O")) {
                output(word.substring(equals + 1));
            } else {
                input(word.substring(equals + 1));
            }
            previous = equals < 0 && word.startsWith("-") ? word : "";
        }
    }

    /** What the script wrote earlier is not its input. */
    private void input(String word) {
        if (inputs.size() < MAX_PATHS && looksLikeData(word)) {
            String path = located(word);
            if (path.indexOf(ShellWord.UNKNOWN) < 0 && !path.startsWith("~") && !outputs.contains(path)) {
                inputs.add(path);
            }
        }
    }

    private void output(String word) {
        if (!inputs.contains(located(word))) {
            outputs.add(located(word));
        }
    }

    private String located(String path) {
        String whole =
                directory.isEmpty() || path.startsWith("/") || path.startsWith("~") ? path : directory + "/" + path;
        return whole.length() > MAX_LENGTH ? String.valueOf(ShellWord.UNKNOWN) : whole;
    }

    private static boolean looksLikeData(String word) {
        if (word.isEmpty()
                || word.startsWith("-")
                || word.endsWith("/")
                || word.startsWith("/dev/")
                || word.chars().anyMatch(c -> c < ' ' || "*?[{:;|".indexOf(c) >= 0)) {
            return false;
        }
        String name = Words.baseName(word);
        String extension = name.substring(name.lastIndexOf('.') + 1);
        if (extension.length() == name.length()) {
            return word.indexOf('/') >= 0;
        }
        return !extension.isEmpty() && Character.isLetter(extension.charAt(0)) && !CODE.contains(extension);
    }
}
