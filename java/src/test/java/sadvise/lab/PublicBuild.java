package sadvise.lab;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** A copy of the build for other users, who may not be able to reach the checkout. It is removed when the JVM ends. */
public final class PublicBuild {
    private static Path tree;

    private PublicBuild() {}

    /** Hard links to its files still match its class-data archive, which copies would not. */
    public static synchronized Path tree() {
        if (tree == null) {
            tree = copy();
        }
        return tree;
    }

    private static Path copy() {
        try {
            Path directory = Files.createTempDirectory("sadvise-build");
            Runtime.getRuntime().addShutdownHook(new Thread(() -> run(directory, "rm -rf " + Shell.quote(directory))));
            String project = Shell.quote(PrivateSlurm.PROJECT);
            String java = Shell.quote(Path.of(System.getProperty("java.home"), "bin", "java"));
            run(directory, "cp -a " + project + "/build/{bin,lib} .");
            run(directory, project + "/java/launcher/make-archive " + java + " lib/sadvise && chmod -R a+rX .");
            return directory;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void run(Path directory, String command) {
        Shell.run(directory, Map.of("PATH", System.getenv("PATH")), command).ok();
    }
}
