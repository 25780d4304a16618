package sadvise.context;

import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sadvise.cluster.Cluster;
import sadvise.engine.Purpose;
import sadvise.history.Run;
import sadvise.job.InputException;
import sadvise.scheduler.HistoryFiles;
import sadvise.scheduler.slurm.ClusterSnapshot;
import sadvise.scheduler.slurm.Sacct;
import sadvise.scheduler.slurm.SavedCluster;
import sadvise.scheduler.slurm.SlurmException;
import sadvise.scheduler.slurm.accounting.JobRecord;
import sadvise.scheduler.slurm.accounting.ReadSummary;
import sadvise.system.terminal.ProgressLine;
import sadvise.system.terminal.Terminal;

/**
 * Where a command reads history and nodes from: Slurm, unless files replace it.
 *
 * @param user whose history to read; null for the default
 * @param historyColumns those of a history file with no header
 * @param clusterColumns those of a cluster file with no header
 */
public record DataSources(
        CommandSession session,
        List<Path> historyFiles,
        List<Path> clusterFiles,
        @Nullable String user,
        @Nullable List<String> historyColumns,
        @Nullable List<String> clusterColumns) {
    static final String THE_CLUSTER = "the cluster's nodes and limits: ";

    /** The caller's history from Slurm, and the cluster from these files or, if there are none, from Slurm too. */
    public static DataSources live(CommandSession session, List<Path> clusterFiles) {
        return new DataSources(session, List.of(), clusterFiles, null, null, null);
    }

    public DataSources withUser(@Nullable String other) {
        return new DataSources(session, historyFiles, clusterFiles, other, historyColumns, clusterColumns);
    }

    public Terminal terminal() {
        return session.terminal();
    }

    /** Whether the history comes from Slurm, and not from files. */
    public boolean isLive() {
        return historyFiles.isEmpty();
    }

    /** Whether the history is a file and the cluster only the local one, on which its jobs may never have run. */
    public boolean mayBeOtherCluster() {
        return !isLive() && clusterFiles.isEmpty();
    }

    /** The purpose for advice on submitting a past job again. A job from another cluster need not fit this one. */
    public Purpose resubmission() {
        return mayBeOtherCluster() ? Purpose.REPLAY : Purpose.CHECK;
    }

    /** The zone that dates are typed and shown in. A saved file's times are taken as they are written. */
    public ZoneId zone() {
        return isLive() ? terminal().clock().getZone() : ZoneOffset.UTC;
    }

    public List<Path> files() {
        return Stream.concat(historyFiles.stream(), clusterFiles.stream()).toList();
    }

    /** The history files, for a message. */
    public String historyNames() {
        return historyFiles.stream().map(Path::toString).collect(Collectors.joining(", "));
    }

    /** The cluster. Throws {@link SlurmException} only when it was Slurm that could not give it. */
    public Cluster cluster() throws InputException {
        Path bySite = clusterFiles.isEmpty() ? session.site().cluster() : null;
        if (clusterFiles.isEmpty() && bySite == null) {
            return ClusterSnapshot.fetch(session.slurm()).toCluster();
        }
        SavedCluster saved = ClusterFiles.read(bySite == null ? clusterFiles : List.of(bySite), clusterColumns);
        saved.notes().forEach(terminal()::note);
        return saved.cluster();
    }

    /** The cluster, or an unknown one and a note where Slurm cannot give it. */
    public Cluster clusterIfAny(Consumer<String> notes) throws InputException {
        try {
            return cluster();
        } catch (SlurmException e) {
            notes.accept("skipped " + THE_CLUSTER + e.getMessage());
            return Cluster.UNKNOWN;
        }
    }

    /** The runs of {@link #user}, or with none of every user: all in the history files, or else Slurm's in a period. */
    public JobLog readLog(Instant from, Instant to) throws InputException {
        if (!isLive()) {
            JobLog all = readFiles((file, job) -> {});
            return user == null ? all : new JobLog(UserData.runsOf(user, all.runs()), all.summaries());
        }
        Map<Run.Key, Run> runs = new LinkedHashMap<>();
        try (ProgressLine progress = terminal().progress("reading history", 0)) {
            ReadSummary summary = new Sacct(session.accounting()).runs(user, from, to.plusSeconds(1), run -> {
                runs.put(run.key(), run);
                progress.advance(1);
            });
            return new JobLog(List.copyOf(runs.values()), Map.of("sacct", summary));
        }
    }

    /** Every user's runs in the history files. Each job is also passed on with its steps, and its file. */
    public JobLog readFiles(BiConsumer<Path, JobRecord> jobs) throws InputException {
        HistoryFiles reader = new HistoryFiles(historyColumns, () -> session.lsfMemory("", null), terminal()::note);
        Map<Run.Key, Run> runs = new LinkedHashMap<>();
        Map<String, ReadSummary> summaries = new LinkedHashMap<>();
        try (ProgressLine progress = terminal().progress("reading history", 0)) {
            for (Path file : historyFiles) {
                summaries.put(file.toString(), reader.read(file, job -> {
                    runs.put(job.run().key(), job.run());
                    jobs.accept(file, job);
                    progress.advance(1);
                }));
            }
        }
        return new JobLog(List.copyOf(runs.values()), summaries);
    }
}
