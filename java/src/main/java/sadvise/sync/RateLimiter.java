package sadvise.sync;

import java.time.Duration;
import java.util.function.LongSupplier;

/** A token bucket: it gives a burst of permits at once, and then one in each interval. */
public final class RateLimiter {
    private final long interval;
    private final int burst;
    private final LongSupplier nanoTime;

    /** When the bucket will be full again. */
    private long refilledAt;

    public RateLimiter(int burst, Duration interval, LongSupplier nanoTime) {
        this.interval = interval.toNanos();
        this.burst = burst;
        this.nanoTime = nanoTime;
        this.refilledAt = nanoTime.getAsLong();
    }

    /** Takes the next permit, and says how long to wait for it. */
    synchronized Duration reserve() {
        long now = nanoTime.getAsLong();
        refilledAt = (refilledAt - now > 0 ? refilledAt : now) + interval;
        return Duration.ofNanos(Math.max(0, refilledAt - now - burst * interval));
    }

    /** Takes a permit only if one is free now with so many to spare. */
    public synchronized boolean tryTake(int spare) {
        return Math.max(0, refilledAt - nanoTime.getAsLong()) <= (burst - 1 - spare) * interval
                && reserve().isZero();
    }
}
