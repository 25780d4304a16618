package sadvise.guard;

import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import sadvise.config.GuardConfig;
import sadvise.engine.AdviceCuts;
import sadvise.history.RecordedCut;
import sadvise.lab.ManualClock;
import sadvise.notify.MessageJson;
import sadvise.scheduler.slurm.SlurmCommands;
import sadvise.scheduler.slurm.control.Ceiling;
import sadvise.store.AuditTables;
import sadvise.store.GuardTables;
import sadvise.store.InboxTable;
import sadvise.store.Store;
import sadvise.store.sql.SqliteFile;
import sadvise.sync.HostCounters;
import sadvise.sync.HostServices;
import sadvise.system.BackgroundTasks;

/** A store and a controller that the guards of several services can share. */
final class GuardedSite implements AutoCloseable {
    final ManualClock clock = new ManualClock();
    final FakeController slurm = new FakeController(clock);
    final Store store;
    GuardConfig config = new GuardConfig(true, true, Duration.ofMinutes(5), null, 2, Duration.ofDays(7));
    Ceiling siteLimit = Ceiling.NONE;

    private final BackgroundTasks background = new BackgroundTasks(line -> {});

    GuardedSite(Path directory) {
        store = new Store(new SqliteFile(directory), clock, line -> {});
    }

    /** The guard of a service that has just started. */
    Guard start(String service) {
        HostServices services = new HostServices(
                new SlurmCommands(Map.of()), store, "", background, clock, line -> {}, new HostCounters(), false);
        return new Guard(services, slurm, () -> config, (job, kind, wanted) -> siteLimit, service);
    }

    /** Records a cut of ada's jobs called align. */
    void advise(RecordedCut.Kind kind, long original, long amount) {
        RecordedCut cut = new RecordedCut(AdviceCuts.nameKey("align"), "", kind, amount, original);
        store.write(GuardTables.add("ada", cut, clock.instant()));
    }

    /** Submits such a job as the hook would see it. */
    FakeController.Entry submit(Duration signalLead, boolean requeueable) {
        store.write(GuardTables.noteSubmission(
                "ada", AdviceCuts.nameKey("align"), "", clock.instant(), signalLead, requeueable));
        return slurm.submit();
    }

    FakeController.Entry run() {
        return slurm.start(submit(Duration.ZERO, true));
    }

    /** Lets some minutes go by, and then gives each guard a round. */
    void after(int minutes, Guard... guards) {
        clock.advance(Duration.ofMinutes(minutes));
        for (Guard guard : guards) {
            guard.runOnce();
        }
    }

    List<String> audit() {
        return store.read(AuditTables.events("", Instant.EPOCH, true, 0, 100)).join().stream()
                .map(event -> event.kind().label() + " " + event.job() + ": " + event.detail())
                .toList();
    }

    String inbox() {
        return store.read(new InboxTable("ada").list(true)).join().stream()
                .map(entry -> entry.times() + " " + MessageJson.read(entry.message()))
                .collect(Collectors.joining("\n"));
    }

    @Override
    public void close() {
        background.close();
        store.close();
    }
}
