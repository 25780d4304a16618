package sadvise.sync;

import java.time.Duration;
import java.util.function.LongSupplier;

/** Allows a few things at once, and then one in each interval. */
public final class RateLimiter {
    private final long interval;
    private final int burst;
    private final LongSupplier nanoTime;

    /** When everything taken so far will have been earned back. */
    private long settled;

    public RateLimiter(int burst, Duration interval, LongSupplier nanoTime) {
        this.interval = interval.toNanos();
        this.burst = burst;
        this.nanoTime = nanoTime;
        this.settled = nanoTime.getAsLong();
    }

    /** Takes the next turn, and says how long to wait for it. */
    synchronized Duration reserve() {
        long now = nanoTime.getAsLong();
        settled = (settled - now > 0 ? settled : now) + interval;
        return Duration.ofNanos(Math.max(0, settled - now - burst * interval));
    }

    /** Takes a turn only if one is free now with so many to spare. */
    synchronized boolean tryTake(int spare) {
        return Math.max(0, settled - nanoTime.getAsLong()) <= (burst - 1 - spare) * interval
                && reserve().isZero();
    }
}
