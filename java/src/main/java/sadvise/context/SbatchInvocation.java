package sadvise.context;

import java.io.File;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sadvise.job.InputException;
import sadvise.job.InputPathSize;
import sadvise.job.Submission;
import sadvise.job.User;
import sadvise.script.option.GivenOption;
import sadvise.script.submit.ParsedSubmission;
import sadvise.script.submit.SbatchReading;
import sadvise.script.submit.SubmitCommandLine;
import sadvise.system.InputSizer;
import sadvise.system.ScriptFile;
import sadvise.system.terminal.Terminal;

/** An sbatch command line with its script, as sbatch would read them. */
public record SbatchInvocation(ParsedSubmission parsed, SbatchReading reading) {
    public static SbatchInvocation of(Terminal terminal, List<String> words, @Nullable String text) {
        SubmitCommandLine command = SubmitCommandLine.parse("sbatch", words);
        SbatchReading reading = SbatchReading.read(text, command.command(), words, terminal.environment());
        return new SbatchInvocation(
                new ParsedSubmission(
                        command,
                        Stream.concat(Stream.of("sbatch"), words.stream()).toList(),
                        terminal.workDir().toString(),
                        reading.components().get(0).options().values().stream()
                                .map(GivenOption::option)
                                .toList(),
                        terminal.environment().getOrDefault("HOME", ""),
                        text),
                reading);
    }

    /** The submission of a script's text. The script is its path as typed, or a dash for standard input. */
    public static SbatchInvocation ofScript(Terminal terminal, String script, String text, SbatchArguments words) {
        return of(terminal, script.equals("-") ? words.forSbatch() : words.submitting(script), text);
    }

    /** Reads the script too: from standard input if told to, or else from its file. One out of reach is left to sbatch. */
    public static SbatchInvocation read(Terminal terminal, List<String> words, boolean fromStdin) {
        // Reading a pipe would take the script from sbatch.
        Optional<String> path = SubmitCommandLine.parse("sbatch", words)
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

    /** Whether all that it asks for could be read, and sbatch would accept it. */
    public boolean isKnown() {
        return (parsed.scriptText() != null || parsed.command().wrap().isPresent())
                && reading.problems().isEmpty();
    }

    /** The submission of its first component. */
    public Submission submission(User user, Instant at) {
        return parsed.submission(user, at, reading.components().get(0).request(), inputSizes());
    }

    public List<InputPathSize> inputSizes() {
        return InputSizer.sizesOf(parsed.inputPaths());
    }
}
