package sadvise.scheduler.slurm;

import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;

/**
 * Decides whether to go on waiting for a command that prints nothing.
 *
 * @param after how long it may be silent before the question is put
 * @param keepWaiting the question, which may take a while to answer
 */
record SilenceWatch(Duration after, BooleanSupplier keepWaiting) {
    /** A command's output, watched until {@code late} completes. To give up, the watch completes that with true. */
    InputStream over(InputStream output, CompletableFuture<Boolean> late) {
        AtomicLong reads = new AtomicLong();
        CompletableFuture<Boolean> unused = SlurmCommands.inBackground(() -> {
            while (true) {
                long seen = reads.get();
                late.copy()
                        .completeOnTimeout(false, after.toMillis(), TimeUnit.MILLISECONDS)
                        .join();
                if (late.isDone()) {
                    return false;
                }
                if (seen == reads.get() && !keepWaiting.getAsBoolean() && seen == reads.get()) {
                    return late.complete(true);
                }
            }
        });
        return new FilterInputStream(output) {
            @Override
            public int read(byte[] bytes, int offset, int length) throws IOException {
                int count = in.read(bytes, offset, length);
                reads.incrementAndGet();
                return count;
            }
        };
    }
}
