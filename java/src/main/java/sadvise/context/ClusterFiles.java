package sadvise.context;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import sadvise.config.ClusterFile;
import sadvise.job.InputException;
import sadvise.scheduler.slurm.SavedCluster;
import sadvise.system.TextFile;

/** Reads files that describe a cluster: one in TOML, or any number saved from scontrol, sinfo and sacctmgr. */
public final class ClusterFiles {
    private static final int PEEK = 256 * 1024;

    private ClusterFiles() {}

    public static SavedCluster read(List<Path> files, @Nullable List<String> columns) throws InputException {
        for (Path file : files) {
            if (isToml(file)) {
                if (files.size() > 1) {
                    throw new InputException(file + ": a TOML file describes the whole cluster, so give it alone");
                }
                String text = TextFile.config(file).orElseThrow(() -> new InputException(file + ": no such file"));
                return new SavedCluster(ClusterFile.parse(file.toString(), text), List.of());
            }
        }
        return SavedCluster.read(files, columns);
    }

    private static boolean isToml(Path file) {
        // A pipe can be read only once, so it is not looked into.
        if (file.toString().endsWith(".toml") || !Files.isRegularFile(file)) {
            return file.toString().endsWith(".toml");
        }
        try (InputStream in = Files.newInputStream(file)) {
            return ClusterFile.recognises(new String(in.readNBytes(PEEK), UTF_8));
        } catch (IOException reportedByTheReader) {
            return false;
        }
    }
}
