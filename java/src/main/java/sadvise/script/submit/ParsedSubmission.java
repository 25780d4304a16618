package sadvise.script.submit;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import sadvise.job.Memory;
import sadvise.job.Request;
import sadvise.job.Submission;
import sadvise.job.User;
import sadvise.script.text.PosixPaths;

/**
 * A submission as typed, before its inputs are sized. The hook and {@code check} both build theirs from it, so that
 * they find the same similar runs.
 *
 * @param argv the command line, with the program first
 * @param workDir where it was typed
 * @param chdir the job's own directory as an option gives it; empty when none does
 */
public record ParsedSubmission(
        SubmitCommandLine command,
        List<String> argv,
        String workDir,
        String chdir,
        @Nullable String scriptText) {

    /** The absolute paths that may be its input files. */
    public List<String> inputPaths() {
        String script = command.scriptPath(workDir).orElse("");
        return InputPaths.named(command.wrap().orElse(scriptText), command.arguments()).stream()
                .map(path -> PosixPaths.resolve(jobDir(), path))
                .filter(path -> !path.equals(script))
                .distinct()
                .toList();
    }

    /**
     * The submission of one of its components.
     *
     * @param inputSizes of {@link #inputPaths}, negative for those that are not files
     */
    public Submission submission(User user, Instant at, Request request, List<Long> inputSizes) {
        Request named = request.name().isEmpty()
                ? request.toBuilder().name(command.defaultJobName()).build()
                : request;

        return new Submission(
                user,
                at,
                named,
                CommandSignatures.ofSubmission(command, argv, jobDir()),
                jobDir(),
                scriptText,
                scriptText == null ? "" : ScriptBody.digest(scriptText),
                total(inputSizes));
    }

    /** The size of the inputs that are files, or null when none is. */
    public static @Nullable Memory total(List<Long> inputSizes) {
        return inputSizes.stream()
                .filter(size -> size >= 0)
                .map(Memory::new)
                .reduce(Memory::plus)
                .orElse(null);
    }

    private String jobDir() {
        return PosixPaths.resolve(workDir, chdir.isEmpty() ? "." : chdir);
    }
}
