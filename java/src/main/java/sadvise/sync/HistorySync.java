package sadvise.sync;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import sadvise.history.Run;
import sadvise.scheduler.slurm.Sacct;
import sadvise.scheduler.slurm.SlurmCommands;
import sadvise.scheduler.slurm.SlurmException;
import sadvise.scheduler.slurm.accounting.ReadSummary;
import sadvise.store.RunTable;
import sadvise.store.Store;
import sadvise.system.Deadline;

/**
 * Copies what is new in accounting to the store. It alone moves the mark, the time through which accounting has been
 * stored, and does so only in the transaction that stores the last of the runs before it.
 */
public record HistorySync(SlurmCommands slurm, Store store, String source, Clock clock, Consumer<String> log) {
    /** Records reach slurmdbd late, and a job that has just ended is still filling in, so windows overlap. */
    public static final Duration OVERLAP = Duration.ofMinutes(10);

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

    /** One user's runs, and the time through which they were read. */
    record Fetched(List<Run> runs, Span span) {}

    /**
     * The result of reading one user's accounting.
     *
     * @param reached the time through which the runs were read
     * @param mark completes once they are stored: with the new mark, or empty if they or earlier runs are not all stored
     */
    public record Result(List<Run> runs, Instant reached, CompletableFuture<Optional<Instant>> mark) {}

    /** What sacct is asked for, and the time through which accounting has been read once it has answered. */
    record Span(Instant from, Instant to, Instant reached, boolean continues) {}

    /**
     * Reads one user's accounting, and starts to store it.
     *
     * @param through how far it has been read; null for a first read
     * @param progress is run for each run that arrives
     */
    public Result read(String user, @Nullable Instant through, Duration window, Runnable progress)
            throws SlurmException {
        return save(user, fetch(user, through, window, progress));
    }

    /** The first half of {@link #read}. */
    Fetched fetch(String user, @Nullable Instant through, Duration window, Runnable progress) throws SlurmException {
        Span span = span(through, window, window.plus(AHEAD), OWN_OVERLAP);
        // A submission may be waiting for what is new, and advice has no use for a past run's QOS.
        Sacct sacct = span.continues ? new Sacct(slurm).withoutQos() : new Sacct(slurm);
        List<Run> runs = new ArrayList<>();
        report(sacct.runs(user, span.from, span.to, run -> {
            runs.add(run);
            progress.run();
        }));
        return new Fetched(runs, span);
    }

    /** The second half of {@link #read}. */
    Result save(String user, Fetched fetched) {
        Batches batches = new Batches(new RunTable(source), store, runs -> {});
        fetched.runs.forEach(batches::add);
        return new Result(fetched.runs, fetched.span.reached, batches.finish(user, fetched.span));
    }

    /**
     * Reads and stores the next slice of everyone's accounting, and returns the new mark if it moved.
     *
     * @param onBatch gets each batch of runs
     */
    Optional<Instant> readSite(@Nullable Instant through, Duration window, Duration slice, Consumer<List<Run>> onBatch)
            throws SlurmException {
        Span span = span(through, window, slice, OVERLAP);
        Batches batches = new Batches(new RunTable(source), store, onBatch);
        report(new Sacct(slurm).runs(null, span.from, span.to, batches::add));
        return Deadline.after(Batches.STORE_WAIT)
                .await(batches.finish("", span))
                .flatMap(mark -> mark);
    }

    private Span span(@Nullable Instant through, Duration window, Duration slice, Duration overlap) {
        Instant now = clock.instant();
        Instant oldest = now.minus(window);
        // A mark in the future means that the clock has jumped, and cannot be trusted.
        Instant start =
                through != null && through.isAfter(oldest) && !through.isAfter(now.plus(OVERLAP)) ? through : oldest;
        boolean continues = start.isAfter(oldest);
        Instant from = continues ? start.minus(overlap) : start;
        Instant end = start.plus(slice);
        return end.isBefore(now)
                ? new Span(from, end, end, continues)
                : new Span(from, now.plus(AHEAD), now, continues);
    }

    private void report(ReadSummary summary) {
        summary.notes().forEach(note -> log.accept("sacct: " + note));
    }

    private static final class Batches {
        private static final Duration STORE_WAIT = Duration.ofSeconds(30);

        private final RunTable table;
        private final Store store;
        private final Consumer<List<Run>> onBatch;
        private final List<Run> batch = new ArrayList<>();
        private CompletableFuture<Boolean> stored = CompletableFuture.completedFuture(true);

        Batches(RunTable table, Store store, Consumer<List<Run>> onBatch) {
            this.table = table;
            this.store = store;
            this.onBatch = onBatch;
        }

        void add(Run run) {
            batch.add(run);
            if (batch.size() == BATCH) {
                send(sql -> {});
            }
        }

        /** Stores the last batch. The mark stays if it is before the start of this read, as runs between may be missing. */
        CompletableFuture<Optional<Instant>> finish(String user, Span span) {
            AtomicBoolean moved = new AtomicBoolean();
            send(sql -> {
                moved.set(!span.continues
                        || table.readThrough(user)
                                .run(sql)
                                .filter(span.from::isBefore)
                                .isPresent());
                if (moved.get()) {
                    table.markRead(user, span.reached).run(sql);
                }
            });
            return stored.handle(
                    (done, failure) -> Optional.of(span.reached).filter(mark -> failure == null && moved.get()));
        }

        /** Waits for the batch before, so that a site's first import does not pile up in memory. */
        private void send(Store.Write also) {
            List<Run> runs =
                    batch.stream().sorted(Comparator.comparing(Run::user)).toList();
            batch.clear();
            onBatch.accept(runs);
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
