package sadvise.sync;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import sadvise.bridge.HostReply;
import sadvise.policy.AuditEvent;
import sadvise.query.HostStatus;

/** Counts what the host does, for {@code sadvise status}. */
public final class HostCounters {
    public final LongAdder submissions = new LongAdder();
    public final LongAdder advised = new LongAdder();
    public final LongAdder changed = new LongAdder();
    public final LongAdder refused = new LongAdder();
    public final LongAdder late = new LongAdder();
    public final LongAdder faults = new LongAdder();
    public final LongAdder unenforced = new LongAdder();
    public final LongAdder sacctCalls = new LongAdder();
    public final AtomicReference<@Nullable Instant> synced = new AtomicReference<>();
    public final AtomicBoolean jobsHidden = new AtomicBoolean();
    public final AtomicBoolean siteSyncActive = new AtomicBoolean();

    private final AtomicLongArray latency = new AtomicLongArray(HostStatus.BOUNDS_MS.size() + 1);
    private final LongAdder nanos = new LongAdder();

    /** Counts one round of a submission. */
    public void recordReply(HostReply reply, Duration took, Duration timeout) {
        int bucket = 0;
        while (bucket < HostStatus.BOUNDS_MS.size() && took.toNanos() > HostStatus.BOUNDS_MS.get(bucket) * 1e6) {
            bucket++;
        }
        latency.incrementAndGet(bucket);
        nanos.add(took.toNanos());
        late.add(took.compareTo(timeout) >= 0 ? 1 : 0);
        if (reply instanceof HostReply.Verdict verdict) {
            submissions.increment();
            changed.add(
                    verdict.action() == HostReply.Action.PROCEED
                                    && !verdict.set().isEmpty()
                            ? 1
                            : 0);
            refused.add(verdict.action() == HostReply.Action.REFUSE ? 1 : 0);
        }
    }

    /** Counts new entries of the audit log. */
    public void recordAudit(List<AuditEvent> events) {
        unenforced.add(events.stream()
                .filter(event -> event.kind() == AuditEvent.Kind.UNENFORCED)
                .count());
    }

    /** Counts one run of a command of Slurm's. */
    public void recordCommand(String command) {
        sacctCalls.add(command.equals("sacct") ? 1 : 0);
    }

    public List<Long> latency() {
        return IntStream.range(0, latency.length()).mapToObj(latency::get).toList();
    }

    public Duration latencySum() {
        return Duration.ofNanos(nanos.sum());
    }
}
