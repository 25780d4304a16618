package sadvise.lab;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import sadvise.history.Allocation;
import sadvise.history.ResourceAmounts;
import sadvise.history.Run;
import sadvise.history.RunState;
import sadvise.history.SubmissionRecord;
import sadvise.history.Usage;
import sadvise.job.CommandSignature;
import sadvise.job.Memory;
import sadvise.job.TimeLimit;
import sadvise.scheduler.slurm.SlurmCommands;
import sadvise.store.Store;
import sadvise.store.sql.Database;
import sadvise.sync.HostCounters;
import sadvise.sync.HostServices;
import sadvise.system.BackgroundTasks;

/** What one login node's background work is given: a real store and a manual clock, and no Slurm. */
public final class StoredSite implements AutoCloseable {
    private static final AtomicInteger IDS = new AtomicInteger();

    public final List<String> log = new CopyOnWriteArrayList<>();
    public final HostServices services;

    public StoredSite(Database database, ManualClock clock) {
        services = new HostServices(
                new SlurmCommands(Map.of("PATH", "/nonexistent", "SLURM_CONF", "/nonexistent")),
                new Store(database, clock, log::add),
                "",
                new BackgroundTasks(log::add),
                clock,
                log::add,
                new HostCounters(),
                false);
    }

    public void write(Store.Write write) {
        services.store().tryWrite(write).join();
    }

    /** A run of one hour that kept one of its CPUs busy, and used 1 GiB of its 4. */
    public static Run run(String user, String name, int cpus, Instant end) {
        String id = String.valueOf(IDS.incrementAndGet());
        Duration hour = Duration.ofHours(1);
        return new Run(
                "lab",
                id,
                id,
                user,
                "",
                "compute",
                "",
                name,
                RunState.COMPLETED,
                end.minus(hour),
                null,
                end.minus(hour),
                end,
                hour,
                new Allocation(cpus, 1, 0, Memory.ofGib(4), new TimeLimit.Limited(hour.multipliedBy(2))),
                new Usage(hour, Memory.ofGib(1), Memory.ofGib(1), 1, null, null, null),
                CommandSignature.UNKNOWN);
    }

    /** A submission that asked for some memory, and was advised another amount unless that is 0. */
    public static SubmissionRecord submission(String user, String name, Instant at, int askedGib, int advisedGib) {
        return new SubmissionRecord(
                "t" + IDS.incrementAndGet(),
                user,
                at,
                name,
                CommandSignature.UNKNOWN,
                "",
                null,
                new ResourceAmounts(Memory.ofGib(askedGib), Duration.ofHours(2), 1),
                advisedGib == 0 ? ResourceAmounts.NONE : new ResourceAmounts(Memory.ofGib(advisedGib), null, null),
                ResourceAmounts.NONE,
                "",
                1);
    }

    @Override
    public void close() {
        services.background().close();
        services.store().close();
    }
}
