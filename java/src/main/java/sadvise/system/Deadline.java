package sadvise.system;

import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** A time by which an answer is due, on a clock that cannot jump. */
public record Deadline(long nanos) {
    public static Deadline after(Duration wait) {
        return new Deadline(System.nanoTime() + wait.toNanos());
    }

    public long nanosLeft() {
        return Math.max(0, nanos - System.nanoTime());
    }

    /** This deadline, or a wait from now if that ends sooner. */
    public Deadline within(Duration wait) {
        return wait.toNanos() < nanosLeft() ? after(wait) : this;
    }

    /** The deadline that leaves the rest of what is left of this one to later work. */
    public Deadline share(double fraction) {
        return after(Duration.ofNanos((long) (nanosLeft() * fraction)));
    }

    public Deadline minus(Duration margin) {
        return new Deadline(nanos - margin.toNanos());
    }

    /** The result, or empty if the work failed or is not done in time. The work goes on. */
    public <T> Optional<T> await(CompletableFuture<T> work) {
        try {
            return Optional.ofNullable(work.get(nanosLeft(), TimeUnit.NANOSECONDS));
        } catch (ExecutionException | TimeoutException e) {
            return Optional.empty();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return Optional.empty();
        }
    }
}
