package sadvise.service;

import java.time.Clock;
import java.util.function.Consumer;
import sadvise.slurm.Slurm;
import sadvise.store.Store;

/**
 * What the service's parts share.
 *
 * @param source tells this cluster's records from those of another SLURM_CONF
 */
record Surroundings(Slurm slurm, Store store, String source, Background background, Clock clock, Consumer<String> log) {
    HistorySync sync() {
        return new HistorySync(slurm, store, source, clock, log);
    }
}
