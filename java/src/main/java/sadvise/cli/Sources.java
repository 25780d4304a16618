package sadvise.cli;

import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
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

    private static final int USERS_LISTED = 8;
    private static final String THE_CLUSTER = "the cluster's nodes and limits: ";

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

    /** Whether the history comes from Slurm, and not from files. */
    boolean isLive() {
        return historyFiles.isEmpty();
    }

    /** Whether the history is a file and the cluster only the one at hand, on which its jobs may never have run. */
    boolean borrowsCluster() {
        return !isLive() && clusterFiles.isEmpty();
    }

    List<Path> files() {
        return Stream.concat(historyFiles.stream(), clusterFiles.stream()).toList();
    }

    /** The history files, for a message. */
    String historyNames() {
        return historyFiles.stream().map(Path::toString).collect(Collectors.joining(", "));
    }

    /** The cluster and one user's history. Slurm failing to give the history is an error. */
    Knowledge load(Session session) throws InputException {
        return load(session, true);
    }

    /** As {@link #load}, but what Slurm cannot give is skipped, with a note. A bad file is still an error. */
    Knowledge loadWhatThereIs(Session session) throws InputException {
        Knowledge knowledge = load(session, false);
        knowledge.skips().forEach(session.terminal()::note);
        return knowledge;
    }

    /** For the commands whose {@code --since} only bounds what Slurm is asked. */
    void refuseSinceOnFiles(@Nullable String since) throws InputException {
        if (since != null && !isLive()) {
            throw new InputException("--since says how far back to ask Slurm; a file is replayed whole");
        }
    }

    /** The cluster, or an unknown one and a note where Slurm cannot give it. */
    Cluster clusterIfAny(Session session, Consumer<String> notes) throws InputException {
        try {
            return cluster(session);
        } catch (SlurmException e) {
            notes.accept("skipped " + THE_CLUSTER + e.getMessage());
            return Cluster.UNKNOWN;
        }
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

    /** Every user's runs in the history files. What was amiss in them is noted on standard error. */
    List<Run> savedRuns(Session session) throws InputException {
        Map<Run.Key, Run> runs = new LinkedHashMap<>();
        try (Progress progress = session.terminal().progress("reading history", 0)) {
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
        return new HistoryFiles(split(columns), () -> lsf.over(session.preferences()), session.terminal()::note)
                .read(file, jobs);
    }

    private Knowledge load(Session session, boolean strict) throws InputException {
        return isLive() ? loadLive(session, strict) : loadSaved(session);
    }

    private Knowledge loadSaved(Session session) throws InputException {
        List<Run> saved = savedRuns(session);
        String name = pickUser(saved, session.terminal());
        Clock clock = session.terminal().clock();
        try {
            return Knowledge.ofSaved(cluster(session), name, saved, clock, List.of());
        } catch (SlurmException e) {
            return Knowledge.ofSaved(Cluster.UNKNOWN, name, saved, clock, List.of(THE_CLUSTER + e.getMessage()));
        }
    }

    private Knowledge loadLive(Session session, boolean strict) throws InputException {
        Terminal terminal = session.terminal();
        String name = Objects.requireNonNullElse(user, terminal.userName());
        Slurm slurm = session.slurm();
        CompletableFuture<User> identity = clusterFiles.isEmpty()
                ? CompletableFuture.supplyAsync(() -> identify(slurm, name))
                : CompletableFuture.completedFuture(User.named(name));
        // History is read while Slurm describes the cluster, except by a check that may have to do without Slurm.
        LiveHistory early = strict ? new LiveHistory(session, name) : null;
        List<String> skipped = new ArrayList<>();
        Cluster cluster = Cluster.UNKNOWN;
        try {
            cluster = cluster(session);
        } catch (SlurmException e) {
            // A second wait for a Slurm that is down would only make the command slow.
            identity.complete(User.named(name));
            if (!strict) {
                return Knowledge.none(
                        identity.join(), terminal.clock(), "the cluster and your history: " + e.getMessage());
            }
            skipped.add(THE_CLUSTER + e.getMessage());
        }
        List<Run> runs = List.of();
        try {
            runs = (early != null ? early : new LiveHistory(session, name)).await();
        } catch (SlurmException e) {
            if (strict) {
                throw e;
            }
            skipped.add("your history: " + e.getMessage());
        }
        List<Receipt> receipts = runs.isEmpty() || user != null ? List.of() : receipts(session);
        return new Knowledge(
                cluster,
                identity.join(),
                FillingIn.complete(runs, receipts),
                receipts,
                terminal.clock().instant(),
                skipped);
    }

    private static List<Receipt> receipts(Session session) {
        try {
            return session.ask(new OwnReceipts(session.hasService() ? OwnReceipts.MOST_FROM_SERVICE : OwnReceipts.MOST))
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
