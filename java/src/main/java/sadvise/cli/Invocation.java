package sadvise.cli;

import java.io.File;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sadvise.advice.Draft;
import sadvise.file.ScriptFile;
import sadvise.job.InputException;
import sadvise.job.Submission;
import sadvise.job.User;
import sadvise.script.Sbatch;
import sadvise.script.Setting;
import sadvise.script.SubmitCommand;

/** An sbatch command line with its script, as sbatch would read them. */
record Invocation(Draft draft, Sbatch reading) {
    static Invocation of(Terminal terminal, List<String> words, @Nullable String text) {
        SubmitCommand command = SubmitCommand.parse("sbatch", words);
        Sbatch reading = Sbatch.read(text, command.command(), words, terminal.environment());
        String chdir =
                reading.components().get(0).setting("chdir").map(Setting::value).orElse("");
        return new Invocation(
                new Draft(
                        command,
                        Stream.concat(Stream.of("sbatch"), words.stream()).toList(),
                        terminal.workDir().toString(),
                        chdir,
                        text),
                reading);
    }

    /** Reads the script too: from standard input if told to, or else from its file. One out of reach is left to sbatch. */
    static Invocation read(Terminal terminal, List<String> words, boolean fromStdin) {
        // Reading a pipe would take the script from sbatch.
        Optional<String> path = SubmitCommand.parse("sbatch", words)
                .scriptPath(terminal.workDir().toString())
                .filter(file -> new File(file).isFile());
        try {
            if (fromStdin) {
                return of(terminal, words, ScriptFile.textOf("-", terminal.in()));
            }
            return of(terminal, words, path.isPresent() ? ScriptFile.textOf(path.get()) : null);
        } catch (InputException unreadable) {
            return of(terminal, words, null);
        }
    }

    /** Whether all that it asks for is in view, and sbatch would accept it. */
    boolean isKnown() {
        return (draft.scriptText() != null || draft.command().wrap().isPresent())
                && reading.problems().isEmpty();
    }

    /** The submission of its first component. */
    Submission submission(User user, Instant at) {
        return draft.submission(user, at, reading.components().get(0).request(), inputSizes());
    }

    List<Long> inputSizes() {
        return draft.inputPaths().stream().map(Invocation::sizeOf).toList();
    }

    /** In bytes; negative for what is not a file. */
    static long sizeOf(String path) {
        File file = new File(path);
        return file.isFile() ? file.length() : -1;
    }
}
