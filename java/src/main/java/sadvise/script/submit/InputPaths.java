package sadvise.script.submit;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sadvise.job.InputPathSize;
import sadvise.job.Memory;
import sadvise.script.option.ArrayIndices;
import sadvise.script.shell.ShellCommand;
import sadvise.script.shell.ShellScript;
import sadvise.script.shell.ShellWord;
import sadvise.script.text.PosixPaths;
import sadvise.script.text.Words;

/** The words of a submission that may name its input files, directories and patterns, and its own programs. */
final class InputPaths {
    /** The shim sizes no more than this many, and its host's reply must hold them. Inputs come before sources. */
    private static final int MAX_PATHS = 512;

    private static final int MAX_TOTAL_LENGTH = 64 * 1024;
    private static final int MAX_LENGTH = 1024;
    private static final int MAX_NAME_LENGTH = 255;

    /** Most words without a slash or an extension name no directory, so only the first are tried. */
    private static final int MAX_PLAIN_WORDS = 16;

    private static final String UNKNOWN = String.valueOf(ShellWord.UNKNOWN);
    private static final int MAX_SOURCES = 16;

    /** Arguments up to this one are empty when they are not given, so that their defaults apply. */
    private static final int LAST_ARGUMENT = 9;

    private static final Pattern OUTPUT_FLAG = Pattern.compile("-[oOS]|-out|of|O|(?:--out|OUT|--save|--log|--tmp).*");

    /** Commands whose arguments are no data of the job. */
    private static final Set<String> READ_NOTHING = Set.copyOf(Words.split(
            "echo printf module ml source . conda mamba micromamba spack rm touch tee chmod ln [ [[ test wget curl pip"
                    + " git make cmake set ulimit sleep date du df which"));

    /** Given the index of a task, these pick its work from a list. */
    private static final Set<String> LINE_PICKERS = Set.of("sed", "awk", "gawk", "head", "tail", "cut", "jq");

    private static final Set<String> COPIERS = Set.of("cp", "mv", "rsync", "scp");

    /** Programs and container images are named beside inputs, but say nothing of the data's size. */
    private static final Set<String> CODE =
            Set.of("sh", "py", "R", "pl", "jl", "jar", "sif", "simg", "sqsh", "ext3", "log", "out", "err");

    private static final Set<String> COMPILED = Set.of("c", "cc", "cpp", "cu", "f", "f90", "F90", "go", "rs", "java");

    /** Flags that are followed by a module, an environment or a mount, and not by a directory of data. */
    private static final Set<String> SOFTWARE_FLAGS = Set.of("-m", "-B", "--bind", "--prefix", "--chdir", "--pwd");

    private static final Pattern SYSTEM = Pattern.compile("/(?:dev|proc|sys|etc|usr|s?bin|lib|lib64)(?:/.*)?");
    private static final Pattern SOFTWARE = Pattern.compile(
            "(?:^|/)(?:\\.?v?envs?|[^/]*[-_]v?env|\\.?[a-z]*conda\\d?|miniforge\\d?|site-packages|bin)(?:/|$)");

    /** Directories that grow with each run, whatever its input. */
    private static final Pattern WRITTEN = Pattern.compile(
            "(?i)(?:^|[-_.])(?:out|output|outdir|result|log|te?mp|scratch|cache|checkpoint|ckpt|plot|figure)s?(?:$|[-_.\\d])");

    private static final Pattern WILDCARD = Pattern.compile("(?:[*?]|\\[[^\\[\\]/]+]|\\{[^{}/]+})+");
    private static final Pattern SUBMIT_DIR = Pattern.compile("\"?\\$\\{?SLURM_SUBMIT_DIR\\b.*");

    private final String workDir;
    private final String jobDir;
    private final String home;
    private final Set<String> inputs = new LinkedHashSet<>();
    private final Set<String> outputs = new HashSet<>();
    private final Set<String> sources = new LinkedHashSet<>();
    /** Those of its array, if the inputs of each can be sized. */
    private final List<Integer> tasks;

    private String directory;
    private int plainWords;
    private int totalLength;
    private boolean complete = true;

    /**
     * Reads the job's commands.
     *
     * @param export the value of {@code --export}, or empty
     * @param array that of {@code --array}, or empty
     * @param home empty when unknown
     */
    InputPaths(
            String script,
            List<String> arguments,
            String export,
            String array,
            String workDir,
            String jobDir,
            String home) {
        this.workDir = workDir;
        this.jobDir = jobDir;
        this.home = home;
        directory = jobDir;
        List<String> exported = Words.split(export, ',').stream()
                .filter(word -> word.indexOf('=') > 0)
                .toList();
        List<ShellCommand> commands = commands(script, arguments, exported);
        commands.forEach(this::add);
        complete &= !InheritedVariables.areUsed(
                script,
                commands.stream()
                        .filter(command -> !READ_NOTHING.contains(command.program()))
                        .toList(),
                exported.stream().map(word -> Words.before(word, '=')).collect(Collectors.toSet()));
        directory = jobDir;
        plainWords = 0;
        // An argument under which the script only writes is its output directory.
        outputs.addAll(outputs.stream()
                .map(InputPaths::parent)
                .filter(parent -> inputs.stream().noneMatch(input -> input.startsWith(parent + "/")))
                .toList());
        addWords(arguments);
        // The job's program may read these itself.
        addWords(exported.stream().filter(InputPaths::hasExtension).toList());
        inputs.removeIf(path -> path.contains("*") && inputs.contains(parent(path)));
        List<String> ofTasks =
                inputs.stream().filter(path -> path.contains(TaskPaths.INDEX)).toList();
        int length = ofTasks.stream().mapToInt(String::length).sum();
        tasks = ofTasks.isEmpty()
                ? List.of()
                : ArrayIndices.upTo(
                        Math.min(
                                (MAX_PATHS - inputs.size()) / ofTasks.size(),
                                (MAX_TOTAL_LENGTH - totalLength) / length),
                        array);
        complete &= !tasks.isEmpty() || ofTasks.stream().noneMatch(TaskPaths::hasSeveralFiles);
    }

    /** The absolute paths and patterns of its inputs, as the shim sizes them. */
    List<String> paths() {
        return inputs.stream().flatMap(path -> TaskPaths.expand(path, tasks)).toList();
    }

    /** Those, and then its programs and files of settings. */
    List<String> pathsWithSources() {
        return Stream.concat(paths().stream(), sources.stream())
                .distinct()
                .limit(MAX_PATHS)
                .toList();
    }

    boolean isSource(String path) {
        return sources.contains(path);
    }

    /** What one task reads at most; null when nothing was found. */
    @Nullable
    Memory total(List<InputPathSize> sizes) {
        Map<String, Long> bytes = new HashMap<>();
        sizes.forEach(size -> bytes.put(size.path(), size.bytes()));
        return inputs.stream()
                .flatMap(path -> TaskPaths.expand(path, tasks)
                        .map(each -> bytes.getOrDefault(each, -1L))
                        .filter(size -> size >= 0)
                        .max(Long::compare)
                        .stream())
                .map(Memory::new)
                .reduce(Memory::plus)
                .orElse(null);
    }

    /** False when more were named than can be sized, or when an input or the work itself is chosen out of sight. */
    boolean isComplete() {
        return complete;
    }

    /** Whether a path is surely meant as a file, and is not some other word. */
    static boolean hasExtension(String path) {
        String extension = extension(path);
        return !extension.isEmpty() && Character.isLetter(extension.charAt(0));
    }

    private static List<ShellCommand> commands(String script, List<String> arguments, List<String> exported) {
        Map<String, String> environment = new HashMap<>();
        exported.forEach(word -> environment.put(Words.before(word, '='), word.substring(word.indexOf('=') + 1)));
        environment.put("SLURM_ARRAY_TASK_ID", TaskPaths.INDEX);
        List<String> all = new ArrayList<>(arguments);
        all.addAll(Collections.nCopies(Math.max(0, LAST_ARGUMENT - all.size()), ""));
        return ShellScript.read(script, all, environment).commands();
    }

    private void add(ShellCommand command) {
        List<String> arguments =
                command.words().stream().skip(1).map(this::textOf).toList();
        String program = command.program();
        command.inputs().forEach(word -> input(textOf(word)));
        complete &= !LINE_PICKERS.contains(program) || command.words().stream().noneMatch(InputPaths::picksLineOfTask);
        if (!program.isEmpty() && command.words().get(0).text().contains("/")) {
            source(textOf(command.words().get(0)));
        }
        if (program.equals("cat") && command.nested() && command.outputs().isEmpty()) {
            // As in $(cat size.txt), which makes the file's text part of a command.
            command.words().stream()
                    .skip(1)
                    .filter(word -> !word.raw().contains("$"))
                    .forEach(word -> source(word.text()));
        }
        if (CommandShape.runsNextWord(program)) {
            arguments.stream().filter(word -> word.startsWith("./")).findFirst().ifPresent(this::source);
        }
        if (program.equals("cd")) {
            directory = arguments.size() != 1 || command.nested() ? UNKNOWN : located(arguments.get(0));
        } else if (program.equals("mkdir")) {
            arguments.forEach(this::output);
        } else if (program.equals("ls")) {
            arguments.stream().filter(word -> word.contains("*")).forEach(this::input);
        } else if (COPIERS.contains(program) && !arguments.isEmpty()) {
            addWords(arguments.subList(0, arguments.size() - 1));
            output(arguments.get(arguments.size() - 1));
        } else if (!READ_NOTHING.contains(program) || arguments.indexOf("run") == 0) {
            addWords(arguments);
        }
        command.outputs().forEach(word -> output(textOf(word)));
    }

    private static boolean picksLineOfTask(ShellWord word) {
        return (word.text().contains(TaskPaths.INDEX) || word.raw().contains("SLURM_ARRAY_TASK_ID"))
                && !hasExtension(word.text())
                && !word.text().contains("/");
    }

    private String textOf(ShellWord word) {
        String text = word.text().startsWith(UNKNOWN)
                        && SUBMIT_DIR.matcher(word.raw()).matches()
                ? workDir + word.text().substring(1)
                : word.text();
        // Outside a path, the index is a seed or a line's number.
        return hasExtension(text) || text.contains("/") ? text : text.replace(TaskPaths.INDEX, UNKNOWN);
    }

    private void addWords(List<String> words) {
        String previous = "";
        for (String word : words) {
            int equals = word.indexOf('=');
            String flag = equals < 0 ? previous : word.substring(0, equals);
            if (OUTPUT_FLAG.matcher(flag).matches()) {
                output(word.substring(equals + 1));
            } else if (!SOFTWARE_FLAGS.contains(flag) || hasExtension(word)) {
                input(word.substring(equals + 1));
            }
            previous = equals < 0 && word.startsWith("-") ? word : "";
        }
    }

    /** What the script wrote earlier is not its input. */
    private void input(String word) {
        if (!mayBePath(word)) {
            return;
        }
        // A program often writes JSON, and seldom the other kinds of settings.
        if (CommandShape.isSourceFile(word)
                || COMPILED.contains(extension(word))
                || (CommandFingerprint.isSettingsFile(word) && !word.endsWith(".json"))) {
            source(word);
        }
        // A data file whose name is set elsewhere, such as $SAMPLE.fq, may be of any size.
        complete &= !Words.baseName(word).contains(UNKNOWN)
                || !hasExtension(word)
                || CODE.contains(extension(word))
                || extension(word).contains(UNKNOWN)
                || outputs.contains(word);
        String path = located(WILDCARD.matcher(word).replaceAll("*"));
        if (path.equals(UNKNOWN)
                || outputs.contains(path)
                || inputs.contains(path)
                || !mayBeData(TaskPaths.ofAllTasks(path))) {
            return;
        }
        if (!word.contains("/") && !hasExtension(word) && !path.contains("*") && plainWords++ >= MAX_PLAIN_WORDS) {
            return;
        }
        totalLength += path.length();
        boolean fits = inputs.size() < MAX_PATHS && totalLength <= MAX_TOTAL_LENGTH;
        complete &= fits;
        if (fits) {
            inputs.add(path);
        }
    }

    private void source(String word) {
        String path = located(word);
        if (sources.size() < MAX_SOURCES
                && !path.equals(UNKNOWN)
                && !path.contains(TaskPaths.INDEX)
                && !outputs.contains(path)
                && !SYSTEM.matcher(path).matches()) {
            sources.add(path);
        }
    }

    private void output(String word) {
        String path = located(word);
        if (!inputs.contains(path)) {
            outputs.add(word.contains(UNKNOWN) ? word : path);
        }
    }

    private String located(String path) {
        String whole = path.startsWith("~")
                        && !home.isEmpty()
                        && Words.before(path, '/').equals("~")
                ? home + path.substring(1)
                : path.startsWith("/") || path.startsWith("~") ? path : directory + "/" + path;
        return whole.length() > MAX_LENGTH || whole.contains(UNKNOWN) || whole.startsWith("~")
                ? UNKNOWN
                : PosixPaths.resolve("", whole);
    }

    /** Leaves out flags, numbers, addresses and inline code. */
    private static boolean mayBePath(String word) {
        return !word.isEmpty()
                && word.length() <= MAX_LENGTH
                && (word.length() <= MAX_NAME_LENGTH
                        || Words.split(word, '/').stream().allMatch(name -> name.length() <= MAX_NAME_LENGTH))
                && !word.startsWith("-")
                && Words.number(word) == null
                && !Words.anyChar(word, c -> c < ' ' || ":;|$".indexOf(c) >= 0)
                && !(word.contains(" ") && WILDCARD.matcher(word).find());
    }

    private boolean mayBeData(String path) {
        if (SYSTEM.matcher(path).matches()) {
            return false;
        }
        if (hasExtension(path)) {
            return !CODE.contains(extension(path));
        }
        // The job's own directory, and those above it, hold its outputs and much else.
        String whole = path.endsWith("/*") ? parent(path) : path;
        String own = path.startsWith(jobDir + "/") ? path.substring(jobDir.length()) : path;
        return whole.lastIndexOf('/') > 0
                && Stream.of(workDir, jobDir, home).noneMatch(inner -> (inner + "/").startsWith(whole + "/"))
                && !SOFTWARE.matcher(own).find()
                && !WRITTEN.matcher(Words.baseName(whole)).find();
    }

    private static String extension(String path) {
        int dot = path.lastIndexOf('.');
        return dot <= path.lastIndexOf('/') + 1 ? "" : path.substring(dot + 1);
    }

    private static String parent(String path) {
        return path.substring(0, Math.max(0, path.lastIndexOf('/')));
    }
}
