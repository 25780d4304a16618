package sadvise.sync;

import java.time.Clock;
import java.util.function.Consumer;
import sadvise.scheduler.slurm.SlurmCommands;
import sadvise.store.Store;
import sadvise.system.BackgroundTasks;

/**
 * What the service's parts share.
 *
 * @param source tells this cluster's records from those of another SLURM_CONF
 * @param singleSubmission whether the service lives for one submission, so that only the store remembers what it asked of Slurm
 */
public record HostServices(
        SlurmCommands slurm,
        Store store,
        String source,
        BackgroundTasks background,
        Clock clock,
        Consumer<String> log,
        HostCounters counters,
        boolean singleSubmission) {
    HistorySync sync() {
        return new HistorySync(slurm, store, source, clock, log);
    }
}
