package sadvise.system.terminal;

import java.io.PrintWriter;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/**
 * One line on a terminal that shows that long work is going on. It appears after a second, and is gone when closed.
 * Off a terminal it writes nothing. Any thread may advance it.
 */
public final class ProgressLine implements AutoCloseable {
    private static final long QUIET_MILLIS = 1000;
    private static final long REDRAW_MILLIS = 200;
    private static final int LONGEST_TASK = 36;
    private static final String ERASE = "\033[K";

    private final PrintWriter err;
    private final String task;
    private final long total;
    private final AtomicLong done = new AtomicLong();
    private final long startNanos = System.nanoTime();

    private boolean drawn;
    private boolean closed;

    private ProgressLine(PrintWriter err, String task, long total) {
        this.err = err;
        String safe = Escapes.text(task);
        // A line that wraps cannot be drawn over.
        this.task = safe.length() > LONGEST_TASK ? safe.substring(0, LONGEST_TASK - 3) + "..." : safe;
        this.total = total;
    }

    /**
     * Starts the clock on a task, such as "reading history".
     *
     * @param total how many jobs it has; 0 when unknown
     */
    public static ProgressLine of(PrintWriter err, boolean terminal, String task, long total) {
        ProgressLine progress = new ProgressLine(err, task, total);
        if (terminal) {
            progress.drawAfter(QUIET_MILLIS);
        }
        return progress;
    }

    /** Counts some more jobs as done. */
    public void advance(long jobs) {
        done.addAndGet(jobs);
    }

    @Override
    public synchronized void close() {
        closed = true;

        if (drawn) {
            err.print(ERASE);
            err.flush();
        }
    }

    private synchronized void draw() {
        if (closed) {
            return;
        }
        long jobs = done.get();
        String count = total > 0
                ? Math.min(100, 100 * jobs / total) + "% of " + total + " jobs, "
                : jobs > 0 ? jobs + " jobs, " : "";
        // The cursor goes back to the line's start, so that a note written meanwhile takes its place.
        err.print("sadvise: " + task + ": " + count
                + Duration.ofNanos(System.nanoTime() - startNanos).toSeconds() + " s" + ERASE + "\r");
        err.flush();
        drawn = true;
        drawAfter(REDRAW_MILLIS);
    }

    private void drawAfter(long millis) {
        CompletableFuture.delayedExecutor(millis, TimeUnit.MILLISECONDS).execute(this::draw);
    }
}
