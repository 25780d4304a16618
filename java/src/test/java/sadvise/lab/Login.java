package sadvise.lab;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One user's shell on a login node: its own home, XDG folders and copy of slurm.conf, with the build on its PATH. */
public final class Login implements AutoCloseable {
    private static final Pattern FIELD = Pattern.compile("(?:^|\\s)([A-Za-z][\\w:/]*)=(\\S*)");

    private final Path home;
    private final Map<String, String> environment = new HashMap<>();

    private String unixUser = "";
    private String plugstackLine = "";

    Login(Path clusterConf) {
        try {
            home = Files.createTempDirectory("sadvise-home");
            Files.createDirectory(
                    home.resolve("run"),
                    PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
            write(
                    "slurm.conf",
                    Files.readString(clusterConf)
                            .replaceFirst("PlugStackConfig=.*", "PlugStackConfig=" + write("plugstack.conf", "")));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        set("PATH", PrivateSlurm.PROJECT.resolve("build/bin") + ":" + System.getenv("PATH"));
        set("HOME", home).set("LANG", "C.UTF-8").set("SLURM_CONF", home.resolve("slurm.conf"));
        set("XDG_CONFIG_HOME", home.resolve("config"))
                .set("XDG_STATE_HOME", home.resolve("state"))
                .set("XDG_RUNTIME_DIR", home.resolve("run"));
    }

    /** Turns the plugin on for this shell alone. It reads {@code site.toml} in the home, if a test writes one. */
    public Login withPlugin() {
        return withPluginFile(PrivateSlurm.PROJECT.resolve("build/lib/sadvise.so"), home.resolve("site.toml"));
    }

    /** The plugin waits as long as it can be told to, so that a busy machine does not decide a test. */
    public Login withPluginFile(Path plugin, Path siteConfig) {
        plugstackLine = "optional " + plugin + " config=" + siteConfig;
        write("plugstack.conf", plugstackLine + " extra_wait_ms=2000\n");
        return this;
    }

    /** For a test of what happens at the deadline. */
    public Login withDefaultDeadline() {
        write("plugstack.conf", plugstackLine + "\n");
        return this;
    }

    /** Turns on the plugin of another tree, with a site config that several users share. */
    public Login withPlugin(Path tree, Path siteConfig) {
        withPluginFile(tree.resolve("lib/sadvise.so"), siteConfig);
        return set("PATH", tree.resolve("bin") + ":" + System.getenv("PATH"));
    }

    /** Gives this shell to another Unix user, which takes root. */
    public Login as(String user) {
        Shell.run(home, environment, "chown -R " + user + ": .").ok();
        unixUser = user;
        return set("USER", user);
    }

    public Login set(String variable, Object value) {
        environment.put(variable, value.toString());
        return this;
    }

    public Path home() {
        return home;
    }

    public Map<String, String> environment() {
        return Map.copyOf(environment);
    }

    public Path write(String name, String text) {
        try {
            Path file = home.resolve(name);
            Files.createDirectories(file.getParent());
            return Files.writeString(file, text);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public Result run(String command) {
        return unixUser.isEmpty() ? Shell.run(home, environment, command) : runUnder("", command);
    }

    /** Runs a command as this shell's Unix user, through another command that root runs, such as {@code unshare}. */
    public Result runUnder(String wrapper, String command) {
        return Shell.run(
                home,
                environment,
                wrapper + " setpriv --reuid=" + unixUser + " --regid=$(id -g " + unixUser + ") --init-groups bash -c "
                        + Shell.quote(command));
    }

    /**
     * Submits on a terminal until the screen has a text, and gives that screen. A host gives its full answer only once
     * it has loaded the user's history, and on a busy machine it can miss a deadline.
     */
    public String submitUntil(String command, String expected) {
        return Shell.awaitText(
                expected,
                () -> runOnTerminal("rm -f run/sadvise/*.slow; SADVISE_REPEAT=always " + command)
                        .out());
    }

    /** Puts a shell script ahead of a command on the PATH, to inject a fault. {@code $real} is the command itself. */
    public Login intercept(String command, String script) {
        String real = Shell.run(home, Map.of("PATH", System.getenv("PATH")), "command -v " + command)
                .out()
                .strip();
        write("intercepted/" + command, "#!/bin/sh\nreal=" + real + "\n" + script + "\n")
                .toFile()
                .setExecutable(true, false);
        return set("PATH", home + "/intercepted:" + environment.get("PATH"));
    }

    /** Runs a command on a pseudo-terminal. Both streams come back as {@code out}, as a person sees them. */
    public Result runOnTerminal(String command) {
        Result result = run(
                "NO_COLOR=1 SHELL=/bin/bash script -qec " + Shell.quote("stty cols 200; " + command) + " /dev/null");
        return new Result(result.status(), result.out().replace("\r", ""), result.err());
    }

    /** As {@link #runOnTerminal(String)}, typing an answer once a prompt has appeared. */
    public Result runOnTerminal(String command, String prompt, String answer) {
        String typist =
                "{ until grep -qsF " + Shell.quote(prompt) + " screen || [ -e ended ]; do sleep 0.1; done; echo "
                        + Shell.quote(answer) + "; until [ -e ended ]; do sleep 0.1; done; }";
        Result result = run("rm -f screen ended; " + typist + " | NO_COLOR=1 SHELL=/bin/bash script -qefc "
                + Shell.quote("trap 'touch ended' EXIT; stty cols 200; " + command) + " screen");
        return new Result(result.status(), result.out().replace("\r", ""), result.err());
    }

    /** The id in what sbatch printed. */
    public static String jobId(String output) {
        Matcher id = Pattern.compile("^(?:Submitted batch job )?(\\d+)$", Pattern.MULTILINE)
                .matcher(output);
        if (!id.find()) {
            throw new AssertionError("no job was submitted: " + output);
        }
        return id.group(1);
    }

    /** Writes a script that holds some memory for some seconds. */
    public Path writeHog(String name, String directives, int megabytes, int seconds) {
        return write(
                name,
                "#!/bin/bash\n#SBATCH " + directives + "\nperl -e '$held = \"x\"; $held x= " + megabytes
                        + " * 2**20; sleep " + seconds + "'\n");
    }

    /** The fields of {@code scontrol show job}. */
    public Map<String, String> showJob(String id) {
        Map<String, String> fields = new HashMap<>();
        FIELD.matcher(run("scontrol -o show job " + id).ok())
                .results()
                .forEach(field -> fields.putIfAbsent(field.group(1), field.group(2)));
        return fields;
    }

    /** Waits until accounting has all of a job that has ended, and gives its state. */
    public String awaitEnd(String id) {
        Shell.await("job " + id + " has ended", () -> {
            String ends = run("sacct -n -P -o End,Eligible -j " + id).ok();
            return !ends.isEmpty() && !ends.contains("Unknown");
        });
        return run("sacct -n -P -X -o State -j " + id).ok();
    }

    /** The hosts that this shell's submissions started. */
    public List<ProcessHandle> hosts() {
        return ProcessHandle.allProcesses().filter(this::isOwnHost).toList();
    }

    @Override
    public void close() {
        for (ProcessHandle host : hosts()) {
            host.destroyForcibly();
        }
        Shell.await("the hosts have ended", () -> hosts().isEmpty());
        Shell.run(home.getParent(), environment, "rm -rf " + Shell.quote(home));
    }

    private boolean isOwnHost(ProcessHandle process) {
        try {
            Path proc = Path.of("/proc/" + process.pid());
            return Files.readString(proc.resolve("comm")).equals("sadvised\n")
                    && new String(Files.readAllBytes(proc.resolve("environ")), UTF_8)
                            .contains("SLURM_CONF=" + home + "/");
        } catch (IOException e) {
            return false;
        }
    }
}
