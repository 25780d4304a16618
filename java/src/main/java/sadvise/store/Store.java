package sadvise.store;

import java.io.IOException;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import sadvise.store.sql.Database;
import sadvise.store.sql.SqlConnection;
import sadvise.store.sql.SqlDialect;
import sadvise.store.sql.SqliteFile;
import sadvise.system.DaemonThreads;
import sadvise.system.Deadline;

/**
 * The one thread that talks to the database, so that a slow, full or missing disk delays no answer. Writes are
 * committed in batches; while they fail they are kept, and tried again.
 */
public final class Store implements AutoCloseable {
    /** A change to the store. It may be run again after a failure. */
    public interface Write {
        void run(SqlConnection sql) throws SQLException;
    }

    /** A query. It sees every earlier write that could be made. */
    public interface Read<T> {
        T run(SqlConnection sql) throws SQLException;
    }

    private static final int MAX_PENDING = 20_000;
    private static final int MAX_WAITING = 2_000;
    private static final Duration BATCH_DELAY = Duration.ofSeconds(1);
    private static final Duration SHORT_DELAY = Duration.ofMillis(100);
    private static final Duration RETRY_DELAY = Duration.ofSeconds(2);
    private static final Duration CLOSE_WAIT = Duration.ofSeconds(10);

    private static final Duration STUCK_AFTER = Duration.ofSeconds(1);

    /** Longer than a batch of the first import takes. */
    private static final Duration UNRESPONSIVE_AFTER = Duration.ofSeconds(5);

    private final Database database;
    private final Clock clock;
    private final Consumer<String> log;
    private final ScheduledThreadPoolExecutor thread = new ScheduledThreadPoolExecutor(1, DaemonThreads.named("store"));
    private final BlockingQueue<Write> pending = new LinkedBlockingQueue<>(MAX_PENDING);
    private final AtomicBoolean flushIsDue = new AtomicBoolean();
    private final AtomicBoolean earlyFlushIsDue = new AtomicBoolean();
    private final AtomicBoolean stallIsLogged = new AtomicBoolean();
    private final AtomicLong dropped = new AtomicLong();

    /** Counts finished operations and rows read. */
    private final LongAdder progress = new LongAdder();

    private @Nullable SqlConnection open;
    private volatile String problem = "";
    private volatile OptionalLong busySince = OptionalLong.empty();

    public Store(Database database, Clock clock, Consumer<String> log) {
        this.database = database;
        this.clock = clock;
        this.log = log;
        thread.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
    }

    /** Begins to open the database, which is otherwise left until it is first needed. */
    @SuppressWarnings("FutureReturnValueIgnored") // attempt() reports every failure itself.
    public void openSoon() {
        onThread(sql -> true);
    }

    /** Queues a write, to be committed within a second. */
    public void write(Write write) {
        enqueue(write);
        flushAfter(BATCH_DELAY, flushIsDue);
    }

    /** Queues a write that another process may be about to look for. */
    public void writeSoon(Write write) {
        enqueue(write);
        flushAfter(SHORT_DELAY, problem.isEmpty() ? earlyFlushIsDue : flushIsDue);
    }

    /** Queues a write like {@link #write}, and completes once it is on disk. */
    public CompletableFuture<Boolean> writeNow(Write write) {
        if (!enqueue(write)) {
            return CompletableFuture.failedFuture(new RejectedExecutionException("too many writes are waiting"));
        }
        flushAfter(BATCH_DELAY, flushIsDue);
        return onThread(this::flush);
    }

    /** Makes one attempt at a write, for what can be fetched again if it fails. */
    public CompletableFuture<Boolean> tryWrite(Write write) {
        return onThread(sql -> {
            sql.inTransaction(write);
            noteSuccess();
            return true;
        });
    }

    public <T> CompletableFuture<T> read(Read<T> read) {
        return onThread(sql -> {
            try {
                flush(sql);
            } catch (SQLException e) {
                // A full or read-only store can still be read.
                if (SqliteFile.isCorrupt(e) || sql.dialect() != SqlDialect.SQLITE) {
                    throw e;
                }
            }
            return read.run(sql);
        });
    }

    /**
     * Waits for the result of work that was queued here, however long the queue is. Empty if the work fails, or the
     * database finishes nothing and returns no row for five seconds.
     */
    public <T> Optional<T> awaitWhileResponsive(CompletableFuture<T> work) {
        long seen = progress.sum();
        Instant giveUp = clock.instant().plus(UNRESPONSIVE_AFTER);
        while (!work.isDone() && !Thread.currentThread().isInterrupted()) {
            Deadline.after(SHORT_DELAY).await(work);
            Instant now = clock.instant();
            if (progress.sum() != seen) {
                seen = progress.sum();
                giveUp = clock.instant().plus(UNRESPONSIVE_AFTER);
            } else if (now.isAfter(giveUp)) {
                break;
            }
        }
        return Deadline.after(Duration.ZERO).await(work);
    }

    /** Why the store last failed; empty once a write has succeeded. */
    public String problem() {
        return dropped.get() == 0 ? problem : (problem.isEmpty() ? "" : problem + "; ") + droppedWrites();
    }

    /** Whether the database has been busy with one operation for so long that a submission should not wait for it. */
    public boolean isStuck() {
        return busyFor().compareTo(STUCK_AFTER) > 0;
    }

    /** How long the database has been busy with its current operation. */
    public Duration busyFor() {
        OptionalLong since = busySince;
        return since.isPresent() ? Duration.ofNanos(System.nanoTime() - since.getAsLong()) : Duration.ZERO;
    }

    /** Whether it has been busy with one operation for longer than any should take. Logged once for each. */
    public boolean checkUnresponsive() {
        boolean unresponsive = busyFor().compareTo(UNRESPONSIVE_AFTER) > 0;
        if (unresponsive && !stallIsLogged.getAndSet(true)) {
            log.accept("the store has not answered for " + busyFor().toSeconds() + " s");
        }
        return unresponsive;
    }

    public int pendingWrites() {
        return pending.size();
    }

    public String describe() {
        return database.describe();
    }

    @Override
    public void close() {
        if (thread.isShutdown()) {
            return;
        }
        thread.execute(() -> {
            if (!pending.isEmpty()) {
                attempt(this::flush, new CompletableFuture<>());
            }
            disconnect();
        });
        thread.shutdown();
        try {
            if (!thread.awaitTermination(CLOSE_WAIT.toMillis(), TimeUnit.MILLISECONDS)) {
                log.accept("the store did not close in time; records not written: " + pending.size());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** A store that is down must not exhaust memory, so a write past the limit is dropped, and that is reported. */
    private boolean enqueue(Write write) {
        boolean queued = pending.offer(write);
        if (!queued && dropped.getAndIncrement() == 0) {
            log.accept("the store's queue is full at " + MAX_PENDING + " writes; new records are being dropped");
        } else if (pending.size() > MAX_PENDING / 2 && problem.isEmpty()) {
            flushAfter(Duration.ZERO, earlyFlushIsDue);
        }
        return queued;
    }

    private String droppedWrites() {
        return "records dropped because the write queue was full: " + dropped.get();
    }

    private <T> CompletableFuture<T> onThread(Read<T> work) {
        CompletableFuture<T> result = new CompletableFuture<>();
        try {
            if (thread.getQueue().size() > MAX_WAITING) {
                throw new RejectedExecutionException("the store is not keeping up");
            }
            thread.execute(() -> attempt(work, result));
        } catch (RejectedExecutionException closed) {
            result.completeExceptionally(closed);
        }
        return result;
    }

    /** Does the work, and once more if the first failure is one that a new connection fixes. */
    private <T> void attempt(Read<T> work, CompletableFuture<T> result) {
        busySince = OptionalLong.of(System.nanoTime());
        for (boolean first = true; !result.isDone(); first = false) {
            boolean reused = open != null;
            try {
                open = open != null ? open : database.open().onEachRow(progress::increment);
                result.complete(work.run(open));
            } catch (SQLException | IOException | RuntimeException | LinkageError e) {
                disconnect();
                report(e instanceof IOException ? e.toString() : String.valueOf(e.getMessage()));
                if (!(first && e instanceof SQLException failure && recoversFrom(failure, reused))) {
                    result.completeExceptionally(e);
                }
            }
        }
        progress.increment();
        Duration took = busyFor();
        busySince = OptionalLong.empty();
        if (stallIsLogged.getAndSet(false) && !result.isCompletedExceptionally()) {
            log.accept("the store answered after " + took.toSeconds() + " s");
        }
    }

    private void report(String message) {
        // MariaDB's driver numbers each connection, which would make every retry a new failure.
        String cause = message.replaceFirst("^\\(conn=\\d+\\) ", "");
        if (!cause.equals(problem)) {
            log.accept("the store failed: " + cause);
        }
        problem = cause;
    }

    private void noteSuccess() {
        if (!problem.isEmpty()) {
            log.accept("the store works again");
        }
        problem = "";
    }

    private boolean recoversFrom(SQLException failure, boolean connectionWasOld) {
        // A server closes a connection that has been idle, and a restarted one has lost it.
        boolean lost = connectionWasOld && String.valueOf(failure.getSQLState()).startsWith("08");
        return lost || (SqliteFile.isCorrupt(failure) && setAside());
    }

    /** Commits the writes that are waiting, and says whether there were any. */
    private boolean flush(SqlConnection sql) throws SQLException {
        List<Write> batch = List.copyOf(pending);
        if (batch.isEmpty()) {
            return false;
        }
        sql.inTransaction(same -> {
            for (Write write : batch) {
                write.run(sql);
            }
        });
        batch.forEach(written -> pending.remove());
        if (dropped.get() > 0) {
            log.accept(droppedWrites());
            dropped.set(0);
        }
        noteSuccess();
        return true;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // attempt() reports every failure itself.
    private void flushAfter(Duration delay, AtomicBoolean due) {
        if (thread.isShutdown() || !due.compareAndSet(false, true)) {
            return;
        }
        thread.schedule(
                () -> {
                    due.set(false);
                    attempt(this::flush, new CompletableFuture<>());
                    if (!pending.isEmpty()) {
                        flushAfter(problem.isEmpty() ? BATCH_DELAY : RETRY_DELAY, flushIsDue);
                    }
                },
                delay.toMillis(),
                TimeUnit.MILLISECONDS);
    }

    private boolean setAside() {
        if (!(database instanceof SqliteFile file)) {
            return false;
        }
        try {
            log.accept("the store is corrupt; it was set aside as " + file.setAside("corrupt", clock.instant()));
            return true;
        } catch (IOException e) {
            log.accept("the corrupt store could not be set aside: " + e);
            return false;
        }
    }

    private void disconnect() {
        SqlConnection closing = open;
        open = null;
        try {
            if (closing != null) {
                closing.close();
            }
        } catch (SQLException e) {
            log.accept("the store did not close: " + e.getMessage());
        }
    }
}
