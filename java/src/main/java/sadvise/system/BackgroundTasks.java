package sadvise.system;

import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import sadvise.engine.FailureSummary;
import sadvise.job.InputException;

/** Runs what an answer does not wait for, or waits for only so long. Every failure is logged. */
public final class BackgroundTasks implements AutoCloseable {
    private static final ThreadFactory DAEMONS = DaemonThreads.named("background");

    /** Work that has no result. */
    public interface Task {
        void run() throws Exception;

        private boolean toResult() throws Exception {
            run();
            return true;
        }
    }

    private final ExecutorService workers = Executors.newCachedThreadPool(DAEMONS);
    private final ScheduledExecutorService timer = new ScheduledThreadPoolExecutor(1, DAEMONS);
    private final Consumer<String> log;

    public BackgroundTasks(Consumer<String> log) {
        this.log = log;
    }

    public <T> CompletableFuture<T> start(String what, Callable<T> work) {
        return after(Duration.ZERO, what, work);
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The timer only hands over; the result carries any failure.
    public <T> CompletableFuture<T> after(Duration delay, String what, Callable<T> work) {
        CompletableFuture<T> result = new CompletableFuture<>();
        Runnable task = () -> {
            try {
                result.complete(work.call());
            } catch (Exception | Error e) {
                if (!workers.isShutdown()) {
                    log.accept(what + " failed: "
                            + (e instanceof InputException ? e.getMessage() : FailureSummary.describe(e)));
                }
                result.completeExceptionally(e);
            }
        };
        try {
            if (delay.isZero()) {
                workers.execute(task);
            } else {
                timer.schedule(() -> workers.execute(task), delay.toNanos(), TimeUnit.NANOSECONDS);
            }
        } catch (RejectedExecutionException closed) {
            result.completeExceptionally(closed);
        }
        return result;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // A failure is logged, and nobody waits for the result.
    public void run(Duration delay, String what, Task task) {
        after(delay, what, task::toResult);
    }

    /** Runs a task once some other work has ended, well or not. */
    @SuppressWarnings("FutureReturnValueIgnored") // Both failures are logged where they happen.
    public void runAfter(CompletableFuture<?> ended, String what, Task task) {
        ended.whenComplete((result, failure) -> run(Duration.ZERO, what, task));
    }

    /** Runs a task after a delay, and again each time a pause has passed since it ended. */
    @SuppressWarnings("FutureReturnValueIgnored") // A failure is logged, and the next round follows all the same.
    public void repeat(Duration first, Duration pause, String what, Task task) {
        after(first, what, task::toResult).whenComplete((result, failure) -> {
            if (!timer.isShutdown()) {
                repeat(pause, pause, what, task);
            }
        });
    }

    @Override
    public void close() {
        timer.shutdownNow();
        workers.shutdownNow();
    }
}
