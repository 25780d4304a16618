package sadvise.cli.option;

import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import sadvise.context.CommandSession;
import sadvise.context.DataSources;
import sadvise.job.InputException;
import sadvise.system.terminal.LocalTimes;

/** The options that say where history and nodes come from: Slurm, unless files replace it. */
public final class SourceOptions {

    @Option(
            names = "--history",
            paramLabel = "FILE",
            description =
                    "Read saved sacct output, a PBS accounting log or an LSF output file, or a directory of them, instead of asking Slurm. May be repeated.")
    public List<Path> historyFiles = new ArrayList<>();

    @Option(
            names = "--cluster",
            paramLabel = "FILE",
            description =
                    "Read saved scontrol or sinfo output, or a TOML description, instead of asking Slurm. May be repeated.")
    List<Path> clusterFiles = new ArrayList<>();

    @Option(
            names = "--user",
            paramLabel = "NAME",
            description = "Whose history to read. The default is you, or the only user in the file.")
    @Nullable
    String user;

    @Option(
            names = "--columns",
            paramLabel = "LIST",
            description =
                    "The columns of a file with no header, such as JobID,State,Elapsed. They are the history's, if that is a file.")
    @Nullable
    String columns;

    @Option(
            names = "--cluster-columns",
            paramLabel = "LIST",
            description = "The columns of sinfo output with no header, when the history is a file too.")
    @Nullable
    String clusterColumns;

    public DataSources open(CommandSession session) {
        String ofCluster = clusterColumns != null || !historyFiles.isEmpty() ? clusterColumns : columns;
        return new DataSources(session, historyFiles, clusterFiles, user, split(columns), split(ofCluster));
    }

    /** For the commands whose {@code --since} only bounds what Slurm is asked. */
    public Instant start(@Nullable String since, Duration byDefault, Clock clock) throws InputException {
        if (since != null && !historyFiles.isEmpty()) {
            throw new InputException("--since says how far back to ask Slurm; a file is replayed whole");
        }
        return since == null ? clock.instant().minus(byDefault) : LocalTimes.since(since, clock);
    }

    private static @Nullable List<String> split(@Nullable String list) {
        return list == null
                ? null
                : Stream.of(list.split("[,|]", -1)).map(String::strip).toList();
    }
}
