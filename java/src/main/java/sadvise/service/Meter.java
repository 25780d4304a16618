package sadvise.service;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import sadvise.bridge.Reply;
import sadvise.query.Status;

/** Counts what the host does, for {@code sadvise status}. */
final class Meter {
    final LongAdder submissions = new LongAdder();
    final LongAdder advised = new LongAdder();
    final LongAdder changed = new LongAdder();
    final LongAdder refused = new LongAdder();
    final LongAdder late = new LongAdder();
    final LongAdder faults = new LongAdder();
    final LongAdder sacctCalls = new LongAdder();
    final AtomicReference<@Nullable Instant> synced = new AtomicReference<>();
    final AtomicBoolean jobsHidden = new AtomicBoolean();

    private final AtomicLongArray latency = new AtomicLongArray(Status.BOUNDS_MS.size() + 1);
    private final LongAdder nanos = new LongAdder();

    /** Counts one round of a submission. */
    void answered(Reply reply, Duration took, Duration patience) {
        int bucket = 0;
        while (bucket < Status.BOUNDS_MS.size() && took.toNanos() > Status.BOUNDS_MS.get(bucket) * 1e6) {
            bucket++;
        }
        latency.incrementAndGet(bucket);
        nanos.add(took.toNanos());
        late.add(took.compareTo(patience) >= 0 ? 1 : 0);
        if (reply instanceof Reply.Verdict verdict) {
            submissions.increment();
            changed.add(
                    verdict.action() == Reply.Action.PROCEED && !verdict.set().isEmpty() ? 1 : 0);
            refused.add(verdict.action() == Reply.Action.REFUSE ? 1 : 0);
        }
    }

    /** Counts one run of a command of Slurm's. */
    void ran(String command) {
        sacctCalls.add(command.equals("sacct") ? 1 : 0);
    }

    List<Long> latency() {
        return IntStream.range(0, latency.length()).mapToObj(latency::get).toList();
    }

    Duration latencySum() {
        return Duration.ofNanos(nanos.sum());
    }
}
