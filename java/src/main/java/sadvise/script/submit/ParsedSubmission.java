package sadvise.script.submit;

import java.time.Instant;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import sadvise.job.CodeDigest;
import sadvise.job.InputSize;
import sadvise.job.Memory;
import sadvise.job.Request;
import sadvise.job.Submission;
import sadvise.job.User;
import sadvise.script.shell.ShellScript;
import sadvise.script.text.PosixPaths;

/**
 * A submission as typed, before its inputs are sized. The hook and {@code check} both build theirs from it, so that
 * they find the same similar runs.
 *
 * @param argv the command line, with the program first
 * @param workDir where it was typed
 * @param chdir the job's own directory as an option gives it; empty when none does
 * @param home the user's home directory; empty when unknown
 */
public record ParsedSubmission(
        SubmitCommandLine command,
        List<String> argv,
        String workDir,
        String chdir,
        String home,
        @Nullable String scriptText) {

    /** The absolute paths and patterns that may be its inputs. */
    public List<String> inputPaths() {
        String script = command.scriptPath(workDir).orElse("");
        return inputs(commands()).paths().stream()
                .filter(path -> !path.equals(script))
                .toList();
    }

    /**
     * The submission of one of its components.
     *
     * @param inputSizes those of {@link #inputPaths}
     */
    public Submission submission(User user, Instant at, Request request, List<InputSize> inputSizes) {
        Request named = request.name().isEmpty()
                ? request.toBuilder().name(command.defaultJobName()).build()
                : request;

        ShellScript commands = commands();
        return new Submission(
                user,
                at,
                named,
                CommandSignatures.ofSubmission(command, argv, jobDir()),
                jobDir(),
                scriptText,
                code(named.name(), commands).stored(),
                inputSizes.stream()
                        .filter(size -> size.bytes() >= 0)
                        .map(size -> new Memory(size.bytes()))
                        .reduce(Memory::plus)
                        .orElse(null),
                inputSizes.isEmpty()
                        || (inputSizes.stream().allMatch(InputSize::complete)
                                && inputs(commands).isComplete()
                                && !awaitsInput(inputSizes)));
    }

    private ShellScript commands() {
        return ShellScript.read(text(), command.arguments());
    }

    private String text() {
        return command.wrap().orElse(Objects.requireNonNullElse(scriptText, ""));
    }

    private InputPaths inputs(ShellScript commands) {
        return new InputPaths(commands.commands(), command.arguments(), workDir, jobDir(), home);
    }

    private CodeDigest code(String name, ShellScript commands) {
        String text = scriptText == null ? "" : ScriptBody.digest(scriptText);
        if (WorkflowEngines.isWorker(name, command.command(), text())) {
            return new CodeDigest(CodeDigest.HIDDEN, CodeDigest.HIDDEN);
        }
        if (WorkflowEngines.wrote(name, command.command(), text())) {
            return new CodeDigest(text, "");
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
                        text, CommandFingerprint.ofScript(scriptText, commands, command.arguments(), jobDir()));
    }

    /** Whether it waits for another job, which may be yet to write a file that it names. */
    private boolean awaitsInput(List<InputSize> sizes) {
        return sizes.stream().anyMatch(size -> size.bytes() < 0 && InputPaths.hasExtension(size.path()))
                && (command.value("dependency").isPresent() || text().contains("--dependency"));
    }

    private String jobDir() {
        return PosixPaths.resolve(workDir, chdir.isEmpty() ? "." : chdir);
    }
}
