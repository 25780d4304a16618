package sadvise.sync;

import java.time.Clock;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import sadvise.job.InputException;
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
    /** Reads from the store, for background work that can wait its turn. */
    public <T> T read(Store.Read<T> read) throws InputException {
        return await(store.read(read));
    }

    /** Makes one attempt at a write, and waits for it. */
    public void write(Store.Write write) throws InputException {
        await(store.tryWrite(write));
    }

    private <T> T await(CompletableFuture<T> work) throws InputException {
        return store.awaitWhileResponsive(work).orElseThrow(() -> new InputException("the store cannot be used"));
    }

    HistorySync sync() {
        return new HistorySync(slurm, store, source, clock, log);
    }
}
