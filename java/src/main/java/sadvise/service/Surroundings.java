package sadvise.service;

import java.time.Clock;
import java.util.function.Consumer;
import sadvise.slurm.Slurm;
import sadvise.store.Store;

/**
 * What the service's parts share.
 *
 * @param source tells this cluster's records from those of another SLURM_CONF
 * @param brief whether the service lives for one submission, so that only the store remembers what it asked of Slurm
 */
record Surroundings(
        Slurm slurm,
        Store store,
        String source,
        Background background,
        Clock clock,
        Consumer<String> log,
        Meter meter,
        boolean brief) {
    HistorySync sync() {
        return new HistorySync(slurm, store, source, clock, log);
    }
}
