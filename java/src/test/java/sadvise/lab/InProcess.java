package sadvise.lab;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.time.Clock;
import java.util.HashMap;
import java.util.Map;
import sadvise.cli.Main;
import sadvise.system.terminal.Terminal;

/** The sadvise command, run in the tests' own JVM and off a terminal. */
public record InProcess(Map<String, String> environment, Path workDir, String user, int columns) {
    /** On a machine with no Slurm and no config. */
    public static InProcess offline(Path home) {
        return new InProcess(
                Map.of(
                        "HOME",
                        home.toString(),
                        "SLURM_CONF",
                        home + "/none.conf",
                        "SADVISE_SITE_CONFIG",
                        home + "/site.toml"),
                home,
                "ana",
                200);
    }

    /** With a login's Slurm and files, as the user who runs the tests. */
    public static InProcess as(Login login) {
        return new InProcess(login.environment(), login.home(), System.getProperty("user.name"), 200);
    }

    public InProcess with(Map<String, String> variables) {
        Map<String, String> all = new HashMap<>(environment);
        all.putAll(variables);
        return new InProcess(all, workDir, user, columns);
    }

    public InProcess withColumns(int width) {
        return new InProcess(environment, workDir, user, width);
    }

    public Result run(String... arguments) {
        return run(InputStream.nullInputStream(), false, arguments);
    }

    /** Runs with a terminal for standard input, at which this is typed. */
    public Result runTyping(InputStream typed, String... arguments) {
        return run(typed, true, arguments);
    }

    private Result run(InputStream in, boolean inIsTerminal, String... arguments) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        int status = Main.run(
                new Terminal(
                        in,
                        new PrintWriter(out),
                        new PrintWriter(err),
                        inIsTerminal,
                        false,
                        false,
                        columns,
                        environment,
                        workDir,
                        user,
                        Clock.systemUTC()),
                arguments);
        return new Result(status, out.toString(), err.toString());
    }

    /** The message of a command that must exit 2 with no output. */
    public String refusal(String... arguments) {
        Result result = run(arguments);
        assertThat(result.status()).as(result.toString()).isEqualTo(2);
        assertThat(result.out()).isEmpty();
        return result.err();
    }

    public static JsonNode json(Result result) {
        try {
            return new ObjectMapper().readTree(result.ok());
        } catch (JsonProcessingException e) {
            throw new AssertionError(result.toString(), e);
        }
    }
}
