package sadvise.lab;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** Runs a bash command line with exactly the given environment. */
public final class Shell {
    private static final Duration LIMIT = Duration.ofMinutes(3);

    private Shell() {}

    public static Result run(Path directory, Map<String, String> environment, String command) {
        try {
            Path out = Files.createTempFile("sadvise-out", null);
            Path err = Files.createTempFile("sadvise-err", null);
            try {
                ProcessBuilder builder = new ProcessBuilder("bash", "-c", command)
                        .directory(directory.toFile())
                        .redirectInput(new File("/dev/null"))
                        .redirectOutput(out.toFile())
                        .redirectError(err.toFile());
                builder.environment().clear();
                builder.environment().putAll(environment);
                Process process = builder.start();
                if (!process.waitFor(LIMIT.toSeconds(), TimeUnit.SECONDS)) {
                    process.descendants().forEach(ProcessHandle::destroyForcibly);
                    process.destroyForcibly();
                    throw new AssertionError("still running after " + LIMIT + ": " + command);
                }
                return new Result(
                        process.exitValue(),
                        new String(Files.readAllBytes(out), UTF_8),
                        new String(Files.readAllBytes(err), UTF_8));
            } finally {
                Files.delete(out);
                Files.delete(err);
            }
        } catch (IOException | InterruptedException e) {
            throw new AssertionError("cannot run: " + command, e);
        }
    }

    /** Quotes text as one shell word. */
    public static String quote(Object text) {
        return "'" + text.toString().replace("'", "'\\''") + "'";
    }

    /** Waits for a condition, and fails the test if it has not come within two minutes. */
    public static void await(String what, BooleanSupplier condition) {
        await(() -> what, condition);
    }

    /** Waits until a source gives a text that holds the one expected, and gives that. */
    public static String awaitText(String expected, Supplier<String> source) {
        AtomicReference<String> last = new AtomicReference<>("");
        await(() -> "\"" + expected + "\" is in: " + last, () -> {
            last.set(source.get());
            return last.get().contains(expected);
        });
        return last.get();
    }

    private static void await(Supplier<String> what, BooleanSupplier condition) {
        Instant deadline = Instant.now().plus(Duration.ofMinutes(2));
        while (!condition.getAsBoolean()) {
            assertThat(Instant.now()).as("waiting until %s", what.get()).isBefore(deadline);
            try {
                Thread.sleep(150);
            } catch (InterruptedException e) {
                throw new AssertionError(e);
            }
        }
    }
}
