package sadvise.context;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import sadvise.system.Deadline;

/** A value that is fetched in the background, and served as it was while it is fetched again. */
public final class RefreshingValue<T> {
    private static final Duration RETRY = Duration.ofSeconds(15);

    private final Duration life;
    private final Supplier<CompletableFuture<T>> fetch;
    private CompletableFuture<T> served;
    private CompletableFuture<T> latest;
    private Deadline stale;
    private Deadline retry;

    public RefreshingValue(Duration life, Supplier<CompletableFuture<T>> fetch) {
        this.life = life;
        this.fetch = fetch;
        this.stale = Deadline.after(life);
        this.retry = Deadline.after(RETRY);
        this.latest = fetch.get();
        this.served = latest;
    }

    /** The newest value that has arrived; until one has, the fetch that is under way or has failed. */
    public synchronized CompletableFuture<T> get() {
        if (hasValue(latest)) {
            served = latest;
        }
        if (latest.isDone() && (hasValue(latest) ? stale : retry).nanosLeft() == 0) {
            stale = Deadline.after(life);
            retry = Deadline.after(RETRY);
            latest = fetch.get();
        }
        return hasValue(served) ? served : latest;
    }

    private static boolean hasValue(CompletableFuture<?> fetch) {
        return fetch.isDone() && !fetch.isCompletedExceptionally();
    }
}
