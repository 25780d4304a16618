package sadvise.lab;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** A real, throwaway Slurm from {@code scripts/private-slurm}. A test that cannot start one fails. */
public final class PrivateSlurm implements AutoCloseable {
    /** The checkout, where Maven runs the tests. */
    public static final Path PROJECT = Path.of("").toAbsolutePath();

    private static PrivateSlurm shared;

    private final Path directory;

    private PrivateSlurm(Path directory) {
        this.directory = directory;
    }

    /** The cluster that tests share. It ends with the JVM. Tests keep apart by giving their jobs names of their own. */
    public static synchronized PrivateSlurm shared() {
        if (shared == null) {
            shared = start("");
            Runtime.getRuntime().addShutdownHook(new Thread(shared::close));
        }
        return shared;
    }

    /** A cluster for one test class, with lines added to its slurm.conf. */
    public static PrivateSlurm start(String extraConfig) {
        return start(Map.of("extra.conf", extraConfig));
    }

    /** A cluster with files of its own, such as {@code node.conf} and {@code gres.conf}. */
    public static PrivateSlurm start(Map<String, String> files) {
        try {
            PrivateSlurm slurm = new PrivateSlurm(Files.createTempDirectory("sadvise-slurm"));
            for (Map.Entry<String, String> file : files.entrySet()) {
                Files.writeString(slurm.directory.resolve(file.getKey()), file.getValue() + "\n");
            }
            Result up = slurm.script("up", "");
            if (up.status() != 0) {
                slurm.script("down", "");
            }
            up.ok();
            return slurm;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public Path directory() {
        return directory;
    }

    public Path conf() {
        return directory.resolve("slurm.conf");
    }

    /** Makes an empty database in this cluster's MariaDB, and gives its URL. The user is root, with no password. */
    public String newDatabase() {
        String name = "test_" + System.nanoTime();
        return "jdbc:mariadb://127.0.0.1:"
                + shell(mariadb("create database " + name + "; select @@port")).ok() + "/" + name;
    }

    /** The command line that runs statements in this cluster's MariaDB. */
    public String mariadb(String statements) {
        return "mariadb --no-defaults -u root -S " + directory + "/db.sock -N -e " + Shell.quote(statements);
    }

    /** Runs a command in this cluster's folder. */
    public Result shell(String command) {
        return Shell.run(
                directory,
                Map.of("PATH", System.getenv("PATH") + ":/usr/sbin", "SLURM_CONF", conf().toString()),
                command);
    }

    /** Runs a check while a daemon, {@code slurmdbd} or {@code mariadb}, takes connections and never answers. */
    public void whileHung(String daemon, Runnable check) {
        shell("kill -STOP $(<" + daemon + ".pid)").ok();
        try {
            check.run();
        } finally {
            shell("kill -CONT $(<" + daemon + ".pid)").ok();
        }
    }

    /** Runs a check while such a daemon is dead, and then starts it again. */
    public void whileDown(String daemon, Runnable check) {
        String pid = shell("cat " + daemon + ".pid").ok();
        shell("cp /proc/" + pid + "/cmdline " + daemon + ".command && kill -KILL " + pid)
                .ok();
        Shell.await(
                daemon + " has ended",
                () -> shell("grep -qs '^State:.[^Z]' /proc/" + pid + "/task/*/status")
                                .status()
                        != 0);
        try {
            check.run();
        } finally {
            shell("mapfile -d '' words <" + daemon
                            + ".command; setsid \"${words[@]}\" &>>log/restarts.log </dev/null &")
                    .ok();
            Shell.await(
                    daemon + " is back",
                    () -> shell(mariadb("select 1") + " && sacctmgr -n list cluster")
                                    .status()
                            == 0);
        }
    }

    /** A new shell on this cluster's login node, with empty home folders and no plugin. */
    public Login login() {
        return new Login(conf());
    }

    @Override
    public void close() {
        script("down", " && rm -rf " + Shell.quote(directory)).ok();
    }

    private Result script(String verb, String rest) {
        return Shell.run(
                PROJECT,
                Map.of("PATH", System.getenv("PATH")),
                "scripts/private-slurm " + verb + " " + Shell.quote(directory) + rest);
    }
}
