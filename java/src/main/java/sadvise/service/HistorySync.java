package sadvise.service;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import sadvise.history.Run;
import sadvise.slurm.Sacct;
import sadvise.slurm.Slurm;
import sadvise.slurm.SlurmException;
import sadvise.slurm.accounting.Tally;
import sadvise.store.Runs;
import sadvise.store.Store;

/** Copies what is new in accounting to the store. */
public record HistorySync(Slurm slurm, Store store, String source, Clock clock, Consumer<String> log) {
    /** Records reach slurmdbd late, and a job that has just ended is still filling in, so windows overlap. */
    static final Duration OVERLAP = Duration.ofMinutes(10);

    /** Shorter for one user, whose submission may be waiting while a busy ten minutes is read again. */
    private static final Duration OWN_OVERLAP = Duration.ofMinutes(3);

    /** A job that is active is listed anyway; this only allows for a controller whose clock is ahead. */
    private static final Duration AHEAD = Duration.ofMinutes(5);

    /** Runs are stored by user, so a batch of a whole site's touches a page for each user: the larger, the cheaper. */
    private static final int BATCH = 20_000;

    /** Tells the clusters of different SLURM_CONF files apart in one store. */
    public static String sourceOf(Map<String, String> environment) {
        return environment.getOrDefault("SLURM_CONF", "");
    }

    /**
     * Reads accounting since a time, and gives the time that it has now been read through. The stored mark moves only
     * when every run has been stored, so a failure loses nothing.
     *
     * @param user empty for all users
     * @param through null for a first read
     * @param fresh gets each batch of runs
     */
    public Instant read(String user, @Nullable Instant through, Duration window, Consumer<List<Run>> fresh)
            throws SlurmException {
        return read(user, through, window, window.plus(AHEAD), fresh);
    }

    /** The same, going no further than a slice of time from where it starts. */
    Instant read(String user, @Nullable Instant through, Duration window, Duration slice, Consumer<List<Run>> fresh)
            throws SlurmException {
        Instant now = clock.instant();
        // A mark in the future means that the clock has jumped, and cannot be trusted.
        boolean usable = through != null && through.isAfter(now.minus(window)) && !through.isAfter(now.plus(OVERLAP));
        Instant from =
                through != null && usable ? through.minus(user.isEmpty() ? OVERLAP : OWN_OVERLAP) : now.minus(window);
        Instant start = through != null && usable ? through : from;
        boolean last = !start.plus(slice).isBefore(now);
        Instant reached = last ? now : start.plus(slice);
        Batches batches = new Batches(new Runs(source), store, fresh);
        // A submission may be waiting for what is new of its user, and advice has no use for a past run's QOS.
        Sacct sacct = usable && !user.isEmpty() ? new Sacct(slurm).withoutQos() : new Sacct(slurm);
        Tally tally = sacct.runs(user.isEmpty() ? null : user, from, last ? now.plus(AHEAD) : reached, batches::add);
        batches.finish(user, reached);
        tally.notes().forEach(note -> log.accept("sacct: " + note));
        return reached;
    }

    private static final class Batches {
        private static final Duration STORE_WAIT = Duration.ofSeconds(30);

        private final Runs table;
        private final Store store;
        private final Consumer<List<Run>> fresh;
        private final List<Run> batch = new ArrayList<>();
        private CompletableFuture<Boolean> stored = CompletableFuture.completedFuture(true);

        Batches(Runs table, Store store, Consumer<List<Run>> fresh) {
            this.table = table;
            this.store = store;
            this.fresh = fresh;
        }

        void add(Run run) {
            batch.add(run);
            if (batch.size() == BATCH) {
                send(sql -> {});
            }
        }

        void finish(String user, Instant now) {
            send(table.markRead(user, now));
        }

        /** Waits for the batch before, so that a site's first import does not pile up in memory. */
        private void send(Store.Write also) {
            List<Run> runs =
                    batch.stream().sorted(Comparator.comparing(Run::user)).toList();
            batch.clear();
            fresh.accept(runs);
            if (Deadline.after(STORE_WAIT).await(stored).isEmpty()) {
                stored = CompletableFuture.failedFuture(new TimeoutException());
                return;
            }
            stored = store.tryWrite(sql -> {
                table.put(runs).run(sql);
                also.run(sql);
            });
        }
    }
}
