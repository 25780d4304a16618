package sadvise.watch;

import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import sadvise.cluster.AccountingConfig;
import sadvise.config.SiteConfig;
import sadvise.config.WatchConfig;
import sadvise.history.Allocation;
import sadvise.history.Run;
import sadvise.history.RunState;
import sadvise.history.Usage;
import sadvise.job.CommandSignature;
import sadvise.job.InputException;
import sadvise.job.Memory;
import sadvise.lab.ManualClock;
import sadvise.notify.MessageJson;
import sadvise.notify.MessagePart;
import sadvise.scheduler.slurm.SlurmException;
import sadvise.scheduler.slurm.Sstat;
import sadvise.scheduler.slurm.control.Controller;
import sadvise.scheduler.slurm.control.JobMonitor;
import sadvise.scheduler.slurm.control.StartedJob;
import sadvise.store.InboxTable;
import sadvise.store.Store;
import sadvise.store.sql.SqliteFile;
import sadvise.system.UnixUser;

/** A store, a clock, and a cluster whose jobs show the figures that a test gives them. */
final class WatchedSite implements JobMonitor, AutoCloseable {
    final ManualClock clock = new ManualClock();
    final Store store;
    final Map<String, StartedJob> jobs = new LinkedHashMap<>();
    final Map<String, Supplier<List<String>>> rows = new HashMap<>();
    final Map<String, GpuNode> gpuNodes = new HashMap<>(Map.of("g1", new GpuNode(24_11_00, true)));
    final Map<String, Instant> cancelled = new LinkedHashMap<>();
    final List<String> asked = new ArrayList<>();
    AccountingConfig.PageCache pageCache = AccountingConfig.PageCache.NOT_COUNTED;
    boolean operator = true;
    boolean scancelFails;
    boolean externSteps = true;
    String hold = "";
    String sstatAccount = "slurm";
    WatchConfig config = WatchConfig.OFF;

    WatchedSite(Path directory) {
        store = new Store(new SqliteFile(directory), clock, line -> {});
    }

    void configure(String toml) {
        try {
            config = SiteConfig.parse("site.toml", toml).watch();
        } catch (InputException e) {
            throw new AssertionError(e);
        }
    }

    /** A service that has just started. Only ada and bob can be looked up. */
    JobWatcher service(String name) {
        Map<String, UnixUser> users =
                Map.of("ada", new UnixUser("ada", Set.of("physics")), "bob", new UnixUser("bob", Set.of("staff")));
        return new JobWatcher(
                this,
                store,
                () -> config.jobs(),
                () -> hold,
                user -> Optional.ofNullable(users.get(user)),
                clock,
                line -> {},
                name);
    }

    void run(int minutes, JobWatcher... services) {
        for (int minute = 0; minute < minutes; minute++) {
            clock.advance(Duration.ofMinutes(1));
            List.of(services).forEach(JobWatcher::runIfDue);
        }
    }

    /** Starts a batch job with 1000M on each node. */
    void start(String id, String user, int nodes, int gpus, Supplier<List<String>> steps) {
        start(id, id, user, nodes, gpus, true, steps);
    }

    void start(String rawId, String id, String user, int nodes, int gpus, boolean batch, Supplier<List<String>> steps) {
        jobs.put(
                rawId,
                new StartedJob(
                        rawId,
                        id,
                        false,
                        user,
                        "lab",
                        "gpu",
                        "normal",
                        true,
                        clock.instant(),
                        nodes,
                        gpus,
                        Memory.ofMib(1000L * nodes),
                        batch,
                        "train"));
        rows.put(rawId, steps);
    }

    /** A row as sstat prints it, of a step that keeps so many cores busy, with more TRES for now and for the peak. */
    String step(String step, String nodes, double cores, int mib, String now, String peak) {
        long seconds = (long) (cores * (clock.nanos() / 1e9));
        String usage = "cpu=%02d:%02d:%02d,fs/disk=100,mem=%d"
                .formatted(seconds / 3600, seconds / 60 % 60, seconds % 60, (long) mib << 20);
        return "0." + step + "|1|" + nodes + "|" + usage + now + "|" + usage + peak + "||||";
    }

    List<MessagePart> inbox(String user) {
        List<MessagePart> oldestFirst = new ArrayList<>();
        store.read(new InboxTable(user).list(true))
                .join()
                .forEach(entry -> oldestFirst.addAll(0, MessageJson.read(entry.message())));
        return oldestFirst;
    }

    /** Each entry as "KIND limit job", oldest first. */
    List<String> audit() {
        return store.read(sql -> sql.list(
                        "SELECT kind, limit_name, job_id FROM audit ORDER BY at, job_id",
                        row -> (row.text() + " " + row.text() + " " + row.text()).strip()))
                .join();
    }

    void execute(String statement) {
        store.tryWrite(sql -> sql.execute(statement)).join();
    }

    @Override
    public Abilities abilities(String account) {
        return new Abilities(
                new Controller.Setup(operator, "slurm", false, true),
                false,
                new AccountingConfig(true, true, null, pageCache, false),
                true,
                true,
                externSteps,
                Map.copyOf(gpuNodes));
    }

    @Override
    public List<StartedJob> jobs() {
        return List.copyOf(jobs.values());
    }

    @Override
    public Samples sample(Path socket, List<String> rawIds) {
        asked.addAll(rawIds);
        Map<String, List<Sstat.Sample>> steps = new HashMap<>();
        rawIds.forEach(id -> steps.put(
                id,
                rows.get(id).get().stream()
                        .flatMap(row -> Sstat.parse(row).stream())
                        .toList()));
        return new Samples(
                sstatAccount,
                steps,
                steps.values().stream()
                        .flatMap(List::stream)
                        .mapToInt(step -> step.nodes().size())
                        .sum());
    }

    @Override
    public void cancel(StartedJob job) throws SlurmException {
        if (scancelFails) {
            throw new SlurmException(SlurmException.Kind.FAILED, "scancel failed");
        }
        cancelled.put(job.id(), clock.instant());
        jobs.remove(job.rawId());
    }

    @Override
    public Optional<Run> ended(String id, Instant start) {
        return Optional.of(new Run(
                "lab",
                id,
                id,
                "ada",
                "lab",
                "gpu",
                "normal",
                "train",
                cancelled.containsKey(id) ? RunState.CANCELLED : RunState.COMPLETED,
                start,
                null,
                start,
                clock.instant(),
                null,
                new Allocation(1, 1, 1, null, null),
                Usage.UNKNOWN,
                CommandSignature.UNKNOWN));
    }

    @Override
    public void close() {
        store.close();
    }
}
