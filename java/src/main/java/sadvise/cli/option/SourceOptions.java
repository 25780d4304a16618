package sadvise.cli.option;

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
import sadvise.context.ClusterFiles;
import sadvise.context.CommandSession;
import sadvise.context.UserData;
import sadvise.history.IncompleteRuns;
import sadvise.history.Run;
import sadvise.history.SubmissionRecord;
import sadvise.job.InputException;
import sadvise.job.Plural;
import sadvise.job.User;
import sadvise.query.OwnSubmissionsQuery;
import sadvise.scheduler.HistoryFiles;
import sadvise.scheduler.slurm.Associations;
import sadvise.scheduler.slurm.ClusterSnapshot;
import sadvise.scheduler.slurm.SavedCluster;
import sadvise.scheduler.slurm.SlurmCommands;
import sadvise.scheduler.slurm.SlurmException;
import sadvise.scheduler.slurm.accounting.JobRecord;
import sadvise.scheduler.slurm.accounting.ReadSummary;
import sadvise.sync.LiveHistory;
import sadvise.system.NameService;
import sadvise.system.terminal.ProgressLine;
import sadvise.system.terminal.Terminal;

/** The options that say where history and nodes come from: Slurm, unless files replace it. */
public final class SourceOptions {

    private static final int USERS_LISTED = 8;
    private static final String THE_CLUSTER = "the cluster's nodes and limits: ";

    @Option(
            names = "--history",
            paramLabel = "FILE",
            description =
                    "Read saved sacct output, a PBS accounting log or an LSF output file, or a folder of them, instead of asking Slurm. May be repeated.")
    public List<Path> historyFiles = new ArrayList<>();

    @Option(
            names = "--cluster",
            paramLabel = "FILE",
            description =
                    "Read saved scontrol or sinfo output, or a TOML description, instead of asking Slurm. May be repeated.")
    public List<Path> clusterFiles = new ArrayList<>();

    @Option(
            names = "--user",
            paramLabel = "NAME",
            description = "Whose history to read. The default is you, or the only user in the file.")
    public @Nullable String user;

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
    public LsfOptions lsf = new LsfOptions();

    /** Whether the history comes from Slurm, and not from files. */
    public boolean isLive() {
        return historyFiles.isEmpty();
    }

    /** Whether the history is a file and the cluster only the one at hand, on which its jobs may never have run. */
    public boolean borrowsCluster() {
        return !isLive() && clusterFiles.isEmpty();
    }

    public List<Path> files() {
        return Stream.concat(historyFiles.stream(), clusterFiles.stream()).toList();
    }

    /** The history files, for a message. */
    public String historyNames() {
        return historyFiles.stream().map(Path::toString).collect(Collectors.joining(", "));
    }

    /** The cluster and one user's history. Slurm failing to give the history is an error. */
    public UserData load(CommandSession session) throws InputException {
        return load(session, true);
    }

    /** As {@link #load}, but what Slurm cannot give is skipped, with a note. A bad file is still an error. */
    public UserData loadWhatThereIs(CommandSession session) throws InputException {
        UserData userData = load(session, false);
        userData.skipNotes().forEach(session.terminal()::note);
        return userData;
    }

    /** For the commands whose {@code --since} only bounds what Slurm is asked. */
    public void refuseSinceOnFiles(@Nullable String since) throws InputException {
        if (since != null && !isLive()) {
            throw new InputException("--since says how far back to ask Slurm; a file is replayed whole");
        }
    }

    /** The cluster, or an unknown one and a note where Slurm cannot give it. */
    public Cluster clusterIfAny(CommandSession session, Consumer<String> notes) throws InputException {
        try {
            return cluster(session);
        } catch (SlurmException e) {
            notes.accept("skipped " + THE_CLUSTER + e.getMessage());
            return Cluster.UNKNOWN;
        }
    }

    /** The cluster. Throws {@link SlurmException} only when it was Slurm that could not give it. */
    public Cluster cluster(CommandSession session) throws InputException {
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
    public List<Run> savedRuns(CommandSession session) throws InputException {
        Map<Run.Key, Run> runs = new LinkedHashMap<>();
        try (ProgressLine progress = session.terminal().progress("reading history", 0)) {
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
    public ReadSummary readJobs(CommandSession session, Path file, Consumer<JobRecord> jobs) throws InputException {
        return new HistoryFiles(split(columns), () -> lsf.over(session.preferences()), session.terminal()::note)
                .read(file, jobs);
    }

    private UserData load(CommandSession session, boolean strict) throws InputException {
        return isLive() ? loadLive(session, strict) : loadSaved(session);
    }

    private UserData loadSaved(CommandSession session) throws InputException {
        List<Run> saved = savedRuns(session);
        String name = pickUser(saved, session.terminal());
        Clock clock = session.terminal().clock();
        try {
            return UserData.ofSaved(cluster(session), name, saved, clock, List.of());
        } catch (SlurmException e) {
            return UserData.ofSaved(Cluster.UNKNOWN, name, saved, clock, List.of(THE_CLUSTER + e.getMessage()));
        }
    }

    private UserData loadLive(CommandSession session, boolean strict) throws InputException {
        Terminal terminal = session.terminal();
        String name = Objects.requireNonNullElse(user, terminal.userName());
        SlurmCommands slurm = session.slurm();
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
                return UserData.none(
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
        List<SubmissionRecord> records = runs.isEmpty() || user != null ? List.of() : records(session);
        return new UserData(
                cluster,
                identity.join(),
                IncompleteRuns.complete(runs, records),
                records,
                terminal.clock().instant(),
                skipped);
    }

    private static List<SubmissionRecord> records(CommandSession session) {
        try {
            return session.ask(new OwnSubmissionsQuery(
                            session.hasService() ? OwnSubmissionsQuery.MAX_PER_REPLY : OwnSubmissionsQuery.MAX_RECORDS))
                    .records();
        } catch (InputException e) {
            session.terminal().note("going by accounting alone: " + e.getMessage());
            return List.of();
        }
    }

    private static User identify(SlurmCommands slurm, String name) {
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
