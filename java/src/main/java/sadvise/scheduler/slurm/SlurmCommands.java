package sadvise.scheduler.slurm;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import sadvise.scheduler.slurm.SlurmException.Kind;

/** Runs Slurm's commands from an argument list, with a timeout and an environment that cannot change their output. */
public final class SlurmCommands {
    /** Slurm's own clients retry a controller that is down for ten seconds or more. */
    private static final Duration CONTROLLER_TIMEOUT = Duration.ofSeconds(5);

    private static final int MAX_OUTPUT_BYTES = 256 << 20;
    private static final int MAX_ERROR_BYTES = 16 << 10;
    private static final List<String> INHERITED_VARIABLES = List.of(
            "PATH",
            "HOME",
            "USER",
            "LOGNAME",
            "LD_LIBRARY_PATH",
            "SLURM_CONF",
            "SLURM_CONF_SERVER",
            "SLURM_JWT",
            "SLURM_SACK_SOCKET");
    private static final Map<String, String> FIXED_VARIABLES =
            Map.of("TZ", "UTC", "LC_ALL", "C", "SLURM_TIME_FORMAT", "%s", "SLURM_BITSTR_LEN", "0");
    private static final List<String> USUAL_CONFIGS = List.of(
            "/etc/slurm/slurm.conf",
            "/etc/slurm-llnl/slurm.conf",
            "/usr/local/etc/slurm.conf",
            "/run/slurm/conf/slurm.conf",
            "/var/spool/slurmd/conf-cache/slurm.conf");

    /** Reads a command's output while it runs. */
    interface OutputReader<T> {
        T from(InputStream output) throws IOException;
    }

    private final Map<String, String> environment;
    private final Duration timeout;
    private final Consumer<String> observer;
    private final @Nullable SilenceWatch silence;

    public SlurmCommands(Map<String, String> environment) {
        this(environment, CONTROLLER_TIMEOUT, name -> {}, null);
    }

    private SlurmCommands(
            Map<String, String> environment,
            Duration timeout,
            Consumer<String> observer,
            @Nullable SilenceWatch silence) {
        this.environment = Map.copyOf(environment);
        this.timeout = timeout;
        this.observer = observer;
        this.silence = silence;
    }

    /** The same Slurm, for a caller that can wait longer, or less long, for each command. */
    public SlurmCommands withTimeout(Duration other) {
        return new SlurmCommands(environment, other, observer, silence);
    }

    /** The same Slurm, telling an observer the name of each command as it starts. */
    public SlurmCommands observed(Consumer<String> other) {
        return new SlurmCommands(environment, timeout, other, silence);
    }

    /** The same Slurm, giving up on a silent command when the watch says so. */
    SlurmCommands watched(SilenceWatch watch) {
        return new SlurmCommands(environment, timeout, observer, watch);
    }

    /** The output of a query. Its times are in seconds since the epoch. */
    public String run(List<String> command) throws SlurmException {
        return stream(command, SlurmCommands::text);
    }

    /** The output of a command that gets the caller's whole environment, as a submission must. */
    public String runAsTyped(List<String> command) throws SlurmException {
        return execute(command, environment, SlurmCommands::text);
    }

    <T> T stream(List<String> command, OutputReader<T> reader) throws SlurmException {
        Map<String, String> cleaned = new HashMap<>(environment);
        cleaned.keySet().retainAll(INHERITED_VARIABLES);
        cleaned.putAll(FIXED_VARIABLES);
        return execute(command, cleaned, reader);
    }

    private <T> T execute(List<String> command, Map<String, String> variables, OutputReader<T> reader)
            throws SlurmException {
        String name = command.get(0);
        observer.accept(name);
        Process process = start(command, variables);
        long started = System.nanoTime();
        CompletableFuture<Boolean> late =
                new CompletableFuture<Boolean>().completeOnTimeout(true, timeout.toMillis(), TimeUnit.MILLISECONDS);
        CompletableFuture<Void> watch = late.thenAccept(isLate -> {
            if (isLate) {
                killTree(process);
            }
        });
        CompletableFuture<String> errors = inBackground(() -> errorsOf(process));
        try (InputStream output = process.getInputStream()) {
            T result = reader.from(silence == null ? output : silence.over(output, late));
            int status = process.waitFor();
            if (!late.complete(false)) {
                throw timedOut(name, started);
            }
            String stderr = errors.completeOnTimeout("", 1, TimeUnit.SECONDS).join();
            // sacct 22.05 exits with errno, which a failed query does not always set.
            if (status != 0
                    || stderr.contains("Problem talking to the database")
                    || stderr.contains("Too wide of a date range")) {
                throw SlurmException.refused(name, status, stderr);
            }
            return result;
        } catch (IOException e) {
            throw late.getNow(false)
                    ? timedOut(name, started)
                    : new SlurmException("cannot read " + name + "'s output: " + e.getMessage(), e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new SlurmException(name + " was interrupted", e);
        } finally {
            watch.cancel(false);
            late.complete(false);
            if (process.isAlive()) {
                killTree(process);
            }
        }
    }

    private SlurmException timedOut(String name, long started) {
        long seconds = Math.min(timeout.toSeconds(), TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - started) + 1);
        return new SlurmException(
                Kind.TIMED_OUT, name + " gave no answer within " + seconds + " s; Slurm may be down or unreachable");
    }

    private Process start(List<String> command, Map<String, String> variables) throws SlurmException {
        String name = command.get(0);
        Path program = find(name);
        requireConfig(name, program);
        if (program == null) {
            throw new SlurmException(Kind.NOT_INSTALLED, "cannot run " + name + ": it is not on the PATH");
        }
        List<String> arguments = new ArrayList<>(command);
        arguments.set(0, program.toString());
        ProcessBuilder builder = new ProcessBuilder(arguments).redirectInput(new File("/dev/null"));
        builder.environment().clear();
        builder.environment().putAll(variables);
        try {
            return builder.start();
        } catch (IOException e) {
            throw new SlurmException("cannot run " + name + ": " + e.getMessage(), e);
        }
    }

    private @Nullable Path find(String name) {
        return Arrays.stream(environment
                        .getOrDefault("PATH", "/usr/local/bin:/usr/bin:/bin")
                        .split(":"))
                .filter(directory -> !directory.isEmpty())
                .map(directory -> new File(directory, name))
                .filter(file -> file.isFile() && file.canExecute())
                .map(file -> file.toPath().toAbsolutePath())
                .findFirst()
                .orElse(null);
    }

    /** Without a slurm.conf, Slurm's commands ask DNS for a controller, or retry for a minute. */
    private void requireConfig(String name, @Nullable Path program) throws SlurmException {
        String named = environment.getOrDefault("SLURM_CONF", "");
        if (new File(named).exists() || environment.containsKey("SLURM_CONF_SERVER")) {
            return;
        }
        boolean usual = USUAL_CONFIGS.stream().anyMatch(path -> new File(path).exists())
                || (program != null && Files.exists(program.resolveSibling("../etc/slurm.conf")));
        if (!named.isEmpty() || !usual) {
            throw new SlurmException(
                    Kind.NOT_CONFIGURED,
                    "cannot run " + name + ": Slurm is not configured here ("
                            + (named.isEmpty()
                                    ? "no slurm.conf, and SLURM_CONF is not set"
                                    : "SLURM_CONF names " + named + ", which does not exist")
                            + ")");
        }
    }

    /** Runs on a thread of its own, since the common pool may have only one. */
    static <T> CompletableFuture<T> inBackground(Callable<T> work) {
        CompletableFuture<T> result = new CompletableFuture<>();
        Thread thread = new Thread(
                () -> {
                    try {
                        result.complete(work.call());
                    } catch (Exception | OutOfMemoryError e) {
                        result.completeExceptionally(e);
                    }
                },
                "slurm-command");
        thread.setDaemon(true);
        thread.start();
        return result;
    }

    private static void killTree(Process process) {
        List<ProcessHandle> children = process.descendants().toList();
        process.toHandle().destroyForcibly();
        children.forEach(ProcessHandle::destroyForcibly);
    }

    private static String text(InputStream output) throws IOException {
        byte[] bytes = output.readNBytes(MAX_OUTPUT_BYTES + 1);
        if (bytes.length > MAX_OUTPUT_BYTES) {
            throw new IOException("it is over " + (MAX_OUTPUT_BYTES >> 20) + " MiB");
        }
        return new String(bytes, UTF_8);
    }

    private static String errorsOf(Process process) {
        ByteArrayOutputStream kept = new ByteArrayOutputStream();
        try (InputStream errors = process.getErrorStream()) {
            kept.write(errors.readNBytes(MAX_ERROR_BYTES));
            errors.transferTo(OutputStream.nullOutputStream());
            return kept.toString(UTF_8);
        } catch (IOException e) {
            return kept.toString(UTF_8);
        }
    }
}
