package sadvise.context;

import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import sadvise.cluster.Cluster;
import sadvise.history.IncompleteRuns;
import sadvise.history.Run;
import sadvise.history.SubmissionRecord;
import sadvise.job.InputException;
import sadvise.job.Plural;
import sadvise.job.User;
import sadvise.query.OwnSubmissionsQuery;
import sadvise.scheduler.slurm.Associations;
import sadvise.scheduler.slurm.SlurmCommands;
import sadvise.scheduler.slurm.SlurmException;
import sadvise.system.NameService;
import sadvise.system.terminal.Terminal;

/** Reads the cluster and one user's history for a command. */
public final class UserDataLoader {
    private static final int USERS_LISTED = 8;

    private UserDataLoader() {}

    /** Throws if Slurm cannot give the history. */
    public static UserData load(DataSources sources) throws InputException {
        return sources.isLive() ? loadLive(sources, true) : loadSaved(sources);
    }

    /** As {@link #load}, but what Slurm cannot give is skipped, with a note. A bad file is still an error. */
    public static UserData loadAvailable(DataSources sources) throws InputException {
        UserData userData =
                sources.isLive() ? loadLive(sources, false) : loadSaved(sources).withoutAmbiguousJobs();
        userData.skipNotes().forEach(sources.terminal()::note);
        return userData;
    }

    private static UserData loadSaved(DataSources sources) throws InputException {
        JobLog log = sources.readFiles((file, job) -> {});
        log.notes().forEach(sources.terminal()::note);
        String name = pickUser(log.runs(), sources);
        Clock clock = sources.terminal().clock();
        try {
            return UserData.ofSaved(sources.cluster(), name, log.runs(), clock, List.of());
        } catch (SlurmException e) {
            return UserData.ofSaved(
                    Cluster.UNKNOWN, name, log.runs(), clock, List.of(DataSources.THE_CLUSTER + e.getMessage()));
        }
    }

    private static UserData loadLive(DataSources sources, boolean strict) throws InputException {
        CommandSession session = sources.session();
        Terminal terminal = session.terminal();
        String name = Objects.requireNonNullElse(sources.user(), terminal.userName());
        SlurmCommands slurm = session.slurm();
        CompletableFuture<User> identity = sources.clusterFiles().isEmpty()
                ? CompletableFuture.supplyAsync(() -> identify(slurm, name))
                : CompletableFuture.completedFuture(User.named(name));
        // History is read while Slurm describes the cluster, except by a check that may have to do without Slurm.
        LiveHistory early = strict ? new LiveHistory(session, name) : null;
        List<String> skipped = new ArrayList<>();
        Cluster cluster = Cluster.UNKNOWN;
        try {
            cluster = sources.cluster();
        } catch (SlurmException e) {
            // A second wait for a Slurm that is down would only make the command slow.
            identity.complete(User.named(name));
            if (!strict) {
                return UserData.none(
                        identity.join(), terminal.clock(), "the cluster and your history: " + e.getMessage());
            }
            skipped.add(DataSources.THE_CLUSTER + e.getMessage());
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
        List<SubmissionRecord> records = runs.isEmpty() || sources.user() != null ? List.of() : records(session);
        return new UserData(
                cluster,
                identity.join(),
                IncompleteRuns.complete(runs, records),
                records,
                terminal.clock().instant(),
                skipped,
                name.equals(terminal.userName()) && sources.clusterFiles().isEmpty());
    }

    private static List<SubmissionRecord> records(CommandSession session) {
        try {
            return session.ask(new OwnSubmissionsQuery(
                    session.hasService() ? OwnSubmissionsQuery.MAX_PER_REPLY : OwnSubmissionsQuery.MAX_RECORDS));
        } catch (InputException e) {
            session.terminal().note("using accounting alone: " + e.getMessage());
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

    private static String pickUser(List<Run> runs, DataSources sources) throws InputException {
        List<String> users = runs.stream()
                .map(Run::user)
                .filter(name -> !name.isEmpty())
                .distinct()
                .sorted()
                .toList();
        String name = sources.user() != null
                ? sources.user()
                : users.size() == 1 ? users.get(0) : sources.terminal().userName();
        if (users.isEmpty() || users.contains(name)) {
            return name;
        }
        throw new InputException(
                "the history has no jobs of " + name + "; pick one of its " + Plural.of(users.size(), "user")
                        + " with --user: " + users.stream().limit(USERS_LISTED).collect(Collectors.joining(", "))
                        + (users.size() > USERS_LISTED ? ", ..." : ""));
    }
}
