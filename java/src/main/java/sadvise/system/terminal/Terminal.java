package sadvise.system.terminal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Clock;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import sadvise.job.InputException;

/**
 * Where a command runs: its streams, environment, directory and clock. The launcher script says which streams are
 * terminals and how wide, as Java 17 cannot tell.
 *
 * @param columns 0 when unknown
 */
public record Terminal(
        InputStream in,
        PrintWriter out,
        PrintWriter err,
        boolean inIsTerminal,
        boolean outIsTerminal,
        boolean errIsTerminal,
        int columns,
        Map<String, String> environment,
        Path workDir,
        String userName,
        Clock clock) {

    public static Terminal ofProcess() {
        String terminals = System.getProperty("sadvise.terminals", "");
        return new Terminal(
                System.in,
                new PrintWriter(System.out, false, UTF_8),
                new PrintWriter(System.err, true, UTF_8),
                terminals.contains("0"),
                terminals.contains("1"),
                terminals.contains("2"),
                Integer.getInteger("sadvise.columns", 0),
                callersEnvironment(),
                Path.of("").toAbsolutePath(),
                System.getProperty("user.name"),
                Clock.system(ZoneId.systemDefault()));
    }

    /** The environment as it was before the launcher set aside what would disturb Java, as a submitted job inherits it. */
    private static Map<String, String> callersEnvironment() {
        Map<String, String> environment = new HashMap<>(System.getenv());
        for (String name :
                List.of("JAVA_TOOL_OPTIONS", "_JAVA_OPTIONS", "JDK_JAVA_OPTIONS", "LC_ALL", "MALLOC_ARENA_MAX")) {
            String saved = environment.remove("SADVISE_SAVED_" + name);
            if (saved != null) {
                environment.compute(name, (key, value) -> saved.isEmpty() ? null : saved);
            }
        }
        return Map.copyOf(environment);
    }

    /** The same place with streams that go nowhere. */
    public Terminal silenced() {

        PrintWriter nowhere = new PrintWriter(OutputStream.nullOutputStream(), false, UTF_8);
        return new Terminal(in, nowhere, nowhere, false, false, false, 0, environment, workDir, userName, clock);
    }

    /** Shows long work on standard error. The total of jobs is 0 when unknown. */
    public ProgressLine progress(String task, long total) {
        return ProgressLine.of(err, errIsTerminal, task, total);
    }

    /** How to lay out standard output. */
    public TerminalStyle style() {
        return TerminalStyle.of(outIsTerminal, columns, environment);
    }

    /** Writes one escaped line on standard output. */
    public void println(String text) {
        out.println(Escapes.text(text));
    }

    /** Says something on standard error, a line at a time, under sadvise's name. */
    public void note(String text) {
        out.flush();
        text.lines().forEach(line -> err.println("sadvise: " + Escapes.text(line)));
    }

    /** Asks a question that takes yes or no. With nobody to ask, the answer is no. */
    public boolean confirm(String question) throws InputException {
        if (!inIsTerminal) {
            return false;
        }
        out.flush();
        err.print(question + " [y/N] ");
        err.flush();
        try {
            String answer = new BufferedReader(new InputStreamReader(in, UTF_8)).readLine();
            return answer != null && answer.strip().matches("(?i)y|yes");
        } catch (IOException e) {
            throw new InputException("cannot read the answer: " + e.getMessage(), e);
        }
    }
}
