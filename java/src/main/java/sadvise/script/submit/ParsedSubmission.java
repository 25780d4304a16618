package sadvise.script.submit;

import java.time.Instant;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import sadvise.job.CodeDigest;
import sadvise.job.InputPathSize;
import sadvise.job.Request;
import sadvise.job.SlurmOption;
import sadvise.job.Submission;
import sadvise.job.User;
import sadvise.script.shell.ShellScript;
import sadvise.script.text.PosixPaths;
import sadvise.script.workflow.WorkflowShapes;

/**
 * A submission as typed, before its inputs are sized. The hook and {@code check} both build theirs from it, so that
 * they find the same similar runs. Its inputs are found once, when first needed, so one thread uses it at a time.
 */
public final class ParsedSubmission {
    private final SubmitCommandLine command;
    private final List<String> argv;
    private final String workDir;
    private final List<SlurmOption> options;
    private final String home;
    private final @Nullable String scriptText;
    private @Nullable InputPaths inputs;

    /**
     * Reads nothing yet.
     *
     * @param argv the command line, with the program first
     * @param workDir where it was typed
     * @param options those in force, wherever they were given
     * @param home the user's home directory; empty when unknown
     */
    public ParsedSubmission(
            SubmitCommandLine command,
            List<String> argv,
            String workDir,
            List<SlurmOption> options,
            String home,
            @Nullable String scriptText) {
        this.command = command;
        this.argv = argv;
        this.workDir = workDir;
        this.options = options;
        this.home = home;
        this.scriptText = scriptText;
    }

    public SubmitCommandLine command() {
        return command;
    }

    public List<String> argv() {
        return argv;
    }

    public String workDir() {
        return workDir;
    }

    public @Nullable String scriptText() {
        return scriptText;
    }

    /** The absolute paths and patterns that may be its inputs, programs and settings. */
    public List<String> inputPaths() {
        String script = command.scriptPath(workDir).orElse("");
        return inputs().pathsWithSources().stream()
                .filter(path -> !path.equals(script))
                .toList();
    }

    /**
     * The submission of one of its components.
     *
     * @param inputSizes those of {@link #inputPaths}
     */
    public Submission submission(User user, Instant at, Request request, List<InputPathSize> inputSizes) {
        Request named = request.name().isEmpty()
                ? request.toBuilder().name(command.defaultJobName()).build()
                : request;

        return new Submission(
                user,
                at,
                named,
                WorkflowShapes.withScript(CommandSignatures.ofSubmission(command, argv, jobDir()), text()),
                jobDir(),
                scriptText,
                code(named.name()).stored(),
                inputs().total(inputSizes),
                inputSizes.stream().allMatch(InputPathSize::complete)
                        && inputs().isComplete()
                        && !awaitsInput(inputSizes),
                command.wrap().orElse(null),
                inputSizes.stream()
                        .filter(size -> inputs().isSource(size.path()))
                        .mapToLong(InputPathSize::modified)
                        .max()
                        .orElse(0));
    }

    /** What it runs: the commands of {@code --wrap}, or its script; empty when unknown. */
    public String text() {
        return command.wrap().orElse(Objects.requireNonNullElse(scriptText, ""));
    }

    private InputPaths inputs() {
        inputs = inputs != null
                ? inputs
                : new InputPaths(
                        text(), command.arguments(), option("export"), option("array"), workDir, jobDir(), home);
        return inputs;
    }

    private CodeDigest code(String name) {
        String text = scriptText == null ? "" : ScriptBody.digest(scriptText);
        if (WorkflowEngines.isWorker(name, command.command(), text())) {
            return new CodeDigest(CodeDigest.HIDDEN, CodeDigest.HIDDEN);
        }
        if (WorkflowEngines.wrote(name, command.command(), text())) {
            // Its text differs from job to job, which is no edit.
            return CodeDigest.UNKNOWN;
        }
        if (command.wrap().isPresent() || !command.program().equals("sbatch")) {
            String line =
                    command.wrap().orElseGet(() -> command.command() + " " + String.join(" ", command.arguments()));
            String digest = CommandFingerprint.ofCommandLine(line, jobDir());
            return new CodeDigest(digest, digest);
        }
        return scriptText == null
                ? CodeDigest.UNKNOWN
                : new CodeDigest(
                        text,
                        CommandFingerprint.ofScript(
                                scriptText,
                                ShellScript.read(scriptText, command.arguments()),
                                command.arguments(),
                                jobDir()));
    }

    /** Whether it waits for another job, which may be yet to write, or to replace, data that it names. */
    private boolean awaitsInput(List<InputPathSize> sizes) {
        return !List.of("", "singleton").contains(option("dependency"))
                && sizes.stream()
                        .filter(size -> !inputs().isSource(size.path()))
                        .anyMatch(size -> size.bytes() >= 0 || InputPaths.hasExtension(size.path()));
    }

    private String option(String name) {
        return SubmitCommandLine.last(name, options.stream()).orElse("");
    }

    private String jobDir() {
        return PosixPaths.resolve(workDir, option("chdir").isEmpty() ? "." : option("chdir"));
    }
}
