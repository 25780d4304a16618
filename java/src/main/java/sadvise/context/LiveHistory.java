package sadvise.context;

import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sadvise.history.Run;
import sadvise.job.InputException;
import sadvise.query.QueryContext;
import sadvise.scheduler.slurm.SlurmException;
import sadvise.store.RunTable;
import sadvise.sync.HistorySync;
import sadvise.system.terminal.ProgressLine;

/** One user's stored runs, brought up to date from Slurm in the background. With no usable store, all come from Slurm. */
final class LiveHistory {
    private final FutureTask<List<Run>> reading;

    LiveHistory(CommandSession session, String user) {
        QueryContext own = session.ownRecords();
        reading = new FutureTask<>(() -> read(session, own, user));
        Thread thread = new Thread(reading, "history");
        thread.setDaemon(true);
        thread.start();
    }

    List<Run> await() throws InputException {
        try {
            return reading.get();
        } catch (ExecutionException e) {
            if (e.getCause() instanceof SlurmException failure) {
                throw failure;
            }
            throw new IllegalStateException(e);
        } catch (InterruptedException e) {
            throw new InputException("interrupted", e);
        }
    }

    private static List<Run> read(CommandSession session, QueryContext own, String user) throws SlurmException {
        RunTable table = new RunTable(own.source());
        CompletableFuture<Optional<Instant>> mark = own.store().read(table.readThrough(user));
        CompletableFuture<List<Run>> stored = own.store().read(table.of(user, RunTable.MAX_PER_USER));
        try {
            List<Run> fresh = fromSlurm(session, own, user, own.await(mark).orElse(null));
            Map<Run.Key, Run> runs = new LinkedHashMap<>();
            Stream.concat(own.await(stored).stream(), fresh.stream()).forEach(run -> runs.put(run.key(), run));
            return List.copyOf(runs.values());
        } catch (SlurmException e) {
            throw e;
        } catch (InputException noStore) {
            return fromSlurm(session, own, user, null);
        }
    }

    private static List<Run> fromSlurm(CommandSession session, QueryContext own, String user, @Nullable Instant through)
            throws SlurmException {
        try (ProgressLine progress = session.terminal().progress("reading history", 0)) {
            return new HistorySync(
                            session.accounting(), own.store(), own.source(), own.clock(), session.terminal()::note)
                    .read(user, through, own.site().historyWindow(), () -> progress.advance(1))
                    .runs();
        }
    }
}
