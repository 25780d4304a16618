package sadvise.sync;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import sadvise.bridge.HostReply;
import sadvise.engine.Decision;
import sadvise.policy.AuditEvent;
import sadvise.query.HostStatus;
import sadvise.rule.Finding;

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
    private final Map<String, LongAdder> findings = new ConcurrentHashMap<>();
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
        submissions.add(reply instanceof HostReply.Verdict ? 1 : 0);
    }

    /** Adds 1 for a verdict that is given, and -1 if it then cannot be delivered. */
    public void recordEffect(HostReply.Verdict verdict, int change) {
        changed.add(
                verdict.action() == HostReply.Action.PROCEED && !verdict.set().isEmpty() ? change : 0);
        refused.add(verdict.action() == HostReply.Action.REFUSE ? change : 0);
    }

    /**
     * Counts the advice on a submission, once for each rule.
     *
     * @param earlier what has already been counted for it, if this advice came late
     */
    public void recordAdvice(@Nullable Decision earlier, Decision now) {
        List<Finding> counted = earlier == null ? List.of() : earlier.advice().findings();
        advised.add(counted.isEmpty() && !now.advice().findings().isEmpty() ? 1 : 0);
        now.advice().findings().stream()
                .map(Finding::rule)
                .distinct()
                .filter(rule -> counted.stream().noneMatch(each -> each.rule().equals(rule)))
                .forEach(rule ->
                        findings.computeIfAbsent(rule, first -> new LongAdder()).increment());
    }

    /** The submissions on which each rule spoke. */
    public Map<String, Long> findings() {
        return findings.entrySet().stream()
                .collect(Collectors.toMap(
                        Map.Entry::getKey, rule -> rule.getValue().sum()));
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
