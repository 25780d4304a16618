package sadvise.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Map;
import sadvise.cli.Main;
import sadvise.cli.Terminal;
import sadvise.lab.Result;

/** The sadvise command, run in the tests' own JVM and off a terminal. */
record InProcess(Map<String, String> environment, Path workDir, String user, int columns) {
    /** On a machine with no Slurm and no config. */
    static InProcess offline(Path home) {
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

    Result run(String... arguments) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        int status = Main.run(
                new Terminal(
                        InputStream.nullInputStream(),
                        new PrintWriter(out),
                        new PrintWriter(err),
                        false,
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
    String refusal(String... arguments) {
        Result result = run(arguments);
        assertThat(result.status()).as(result.toString()).isEqualTo(2);
        assertThat(result.out()).isEmpty();
        return result.err();
    }

    static JsonNode json(Result result) {
        try {
            return new ObjectMapper().readTree(result.ok());
        } catch (JsonProcessingException e) {
            throw new AssertionError(result.toString(), e);
        }
    }
}
