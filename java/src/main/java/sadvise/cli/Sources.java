package sadvise.cli;

import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import sadvise.cluster.Cluster;
import sadvise.foreign.log.HistoryFiles;
import sadvise.history.FillingIn;
import sadvise.history.Receipt;
import sadvise.history.Run;
import sadvise.job.InputException;
import sadvise.job.Plural;
import sadvise.job.User;
import sadvise.query.OwnReceipts;
import sadvise.render.Progress;
import sadvise.service.ClusterFiles;
import sadvise.service.NameService;
import sadvise.slurm.Associations;
import sadvise.slurm.ClusterSnapshot;
import sadvise.slurm.SavedCluster;
import sadvise.slurm.Slurm;
import sadvise.slurm.SlurmException;
import sadvise.slurm.accounting.JobRecord;
import sadvise.slurm.accounting.Tally;

/** The options that say where history and nodes come from: Slurm, unless files replace it. */
final class Sources {
    private static final int MOST_RECEIPTS = 20_000;
    private static final int USERS_LISTED = 8;

    @Option(
            names = "--history",
            paramLabel = "FILE",
            description =
                    "Read saved sacct output, a PBS accounting log or an LSF output file, or a folder of them, instead of asking Slurm. May be repeated.")
    List<Path> historyFiles = new ArrayList<>();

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

    /** A command that has the LSF options puts its own here. */
    LsfOptions lsf = new LsfOptions();

    /** The cluster and one user's history. Slurm failing to give the history is an error. */
    Knowledge load(Session session) throws InputException {
        return load(session, true);
    }

    /** As {@link #load}, but what Slurm cannot give is listed as skipped. A bad file is still an error. */
    Knowledge loadWhatThereIs(Session session) throws InputException {
        return load(session, false);
    }

    /** The cluster. Throws {@link SlurmException} only when it was Slurm that could not give it. */
    Cluster cluster(Session session) throws InputException {
        Path bySite = clusterFiles.isEmpty() ? session.site().cluster() : null;
        if (clusterFiles.isEmpty() && bySite == null) {
            return ClusterSnapshot.fetch(session.slurm()).toCluster();
        }
        SavedCluster saved = ClusterFiles.read(
                bySite == null ? clusterFiles : List.of(bySite),
                split(clusterColumns != null || !historyFiles.isEmpty() ? clusterColumns : columns));
        saved.notes().forEach(session.terminal()::note);
        return saved.cluster();
    }

    /** The columns that {@code --columns} gives a history file. */
    @Nullable
    List<String> historyColumns() {
        return split(columns);
    }

    /** Every user's runs in the history files. What was amiss in them is noted on standard error. */
    List<Run> savedRuns(Session session) throws InputException {
        Map<Run.Key, Run> runs = new LinkedHashMap<>();
        try (Progress progress = reading(session)) {
            for (Path file : historyFiles) {
                readJobs(session, file, job -> {
                            runs.put(job.run().key(), job.run());
                            progress.advance(1);
                        })
                        .notes()
                        .forEach(note -> session.terminal().note(file + ": " + note));
            }
        }
        return List.copyOf(runs.values());
    }

    /** Passes on the jobs in one of the history files, of whichever scheduler. */
    Tally readJobs(Session session, Path file, Consumer<JobRecord> jobs) throws InputException {
        return new HistoryFiles(historyColumns(), () -> lsf.over(session.preferences()), session.terminal()::note)
                .read(file, jobs);
    }

    private Knowledge load(Session session, boolean strict) throws InputException {
        Terminal terminal = session.terminal();
        List<String> skipped = new ArrayList<>();
        List<Run> saved = savedRuns(session);
        String name = historyFiles.isEmpty()
                ? Objects.requireNonNullElse(user, terminal.userName())
                : pickUser(saved, terminal);
        Slurm slurm = session.slurm();
        CompletableFuture<User> identity = clusterFiles.isEmpty() && historyFiles.isEmpty()
                ? CompletableFuture.supplyAsync(() -> identify(slurm, name))
                : CompletableFuture.completedFuture(User.named(name));
        // History is read while Slurm describes the cluster, except by a check that may have to do without Slurm.
        LiveHistory early = strict && historyFiles.isEmpty() ? new LiveHistory(session, name) : null;
        Cluster cluster = Cluster.UNKNOWN;
        SlurmException unreachable = null;
        try {
            cluster = cluster(session);
        } catch (SlurmException e) {
            skipped.add("the cluster's nodes and limits: " + e.getMessage());
            unreachable = e;
        }
        if (!historyFiles.isEmpty()) {
            List<Run> own = saved.stream()
                    .filter(run -> run.user().isEmpty() || run.user().equals(name))
                    .toList();
            Instant last = own.stream()
                    .flatMap(run -> Stream.of(run.submit(), run.start(), run.end()))
                    .filter(Objects::nonNull)
                    .max(Comparator.naturalOrder())
                    .map(time -> time.plusSeconds(1))
                    .orElseGet(terminal.clock()::instant);
            return new Knowledge(cluster, identity.join(), own, List.of(), last, skipped);
        }
        List<Run> runs = List.of();
        try {
            if (unreachable != null && !strict) {
                // A second wait for a Slurm that is down would only make the check slow.
                throw unreachable;
            }
            runs = (early != null ? early : new LiveHistory(session, name)).await();
        } catch (SlurmException e) {
            if (strict) {
                throw e;
            }
            skipped = e.equals(unreachable)
                    ? List.of("the cluster and your history: " + e.getMessage())
                    : List.of("your history: " + e.getMessage());
        }
        List<Receipt> receipts = runs.isEmpty() || user != null ? List.of() : receipts(session);
        return new Knowledge(
                cluster,
                identity.isDone() || unreachable == null ? identity.join() : User.named(name),
                FillingIn.complete(runs, receipts),
                receipts,
                terminal.clock().instant(),
                skipped);
    }

    static Progress reading(Session session) {
        return Progress.of(session.terminal().err(), session.terminal().errIsTerminal(), "reading history", 0);
    }

    private static List<Receipt> receipts(Session session) {
        try {
            return session.ask(new OwnReceipts(session.hasService() ? OwnReceipts.MOST_FROM_SERVICE : MOST_RECEIPTS))
                    .receipts();
        } catch (InputException e) {
            session.terminal().note("going by accounting alone: " + e.getMessage());
            return List.of();
        }
    }

    private static User identify(Slurm slurm, String name) {
        try {
            return Associations.fetch(slurm, name)
                    .toUser(name, NameService.user(name).groups());
        } catch (InputException unknown) {
            return User.named(name);
        }
    }

    private String pickUser(List<Run> runs, Terminal terminal) throws InputException {
        List<String> users = runs.stream()
                .map(Run::user)
                .filter(name -> !name.isEmpty())
                .distinct()
                .sorted()
                .toList();
        String name = user != null ? user : users.size() == 1 ? users.get(0) : terminal.userName();
        if (users.isEmpty() || users.contains(name)) {
            return name;
        }
        throw new InputException(
                "the history has no jobs of " + name + "; pick one of its " + Plural.of(users.size(), "user")
                        + " with --user: " + users.stream().limit(USERS_LISTED).collect(Collectors.joining(", "))
                        + (users.size() > USERS_LISTED ? ", ..." : ""));
    }

    private static @Nullable List<String> split(@Nullable String list) {
        return list == null
                ? null
                : Stream.of(list.split("[,|]", -1)).map(String::strip).toList();
    }
}
