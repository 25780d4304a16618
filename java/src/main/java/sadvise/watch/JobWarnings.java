package sadvise.watch;

import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sadvise.job.InputException;
import sadvise.notify.MessagePart;
import sadvise.policy.AuditEvent;
import sadvise.scheduler.slurm.control.StartedJob;
import sadvise.store.WatchTables;
import sadvise.store.WatchTables.Warning;
import sadvise.store.WatchTables.WarningKey;

/** The stored warnings of jobs, as read for one round. */
final class JobWarnings {
    /** The stage at which a cancellation has been decided, after two warnings. */
    static final int CANCELLING = 3;

    /** The stage at which accounting has confirmed it, and the owner has been told. */
    static final int CANCELLED = 4;

    /** What a job is warned of. A warning that announced no cancellation never counts towards one. */
    enum Topic {
        GPUS("idle-gpus"),
        GPUS_DRY_RUN("idle-gpus"),
        GPUS_CANCEL("idle-gpus"),
        NODES("idle-nodes"),
        SPARE_NODES("idle-nodes"),
        SESSION("idle-interactive"),
        MEMORY("low-memory");

        /** What the audit log has in place of a limit's name. */
        final String label;

        Topic(String label) {
            this.label = label;
        }
    }

    private static final Set<String> TOPICS =
            Stream.of(Topic.values()).map(Topic::name).collect(Collectors.toUnmodifiableSet());

    private final WarningLog log;
    private final Map<WarningKey, Warning> stored = new HashMap<>();

    JobWarnings(WarningLog log) throws InputException {
        this.log = log;
        log.read(WatchTables.warnings()).stream()
                .filter(warning -> TOPICS.contains(warning.key().topic()))
                .forEach(warning -> stored.put(warning.key(), warning));
    }

    /** Stage 0 if there is none. */
    Warning of(StartedJob job, Topic topic) {
        WarningKey key = new WarningKey(job.user(), job.id(), job.start(), topic.name());
        return stored.getOrDefault(key, new Warning(key, 0, Instant.EPOCH));
    }

    /** Those that have reached a cancellation, real or in a dry run. */
    List<Warning> cancellations(Topic topic) {
        return stored.values().stream()
                .filter(warning ->
                        warning.stage() >= CANCELLING && warning.key().topic().equals(topic.name()))
                .toList();
    }

    /** Stores the next stage, and says whether this service did. */
    boolean advance(Warning from, Instant now, @Nullable AuditEvent event, MessagePart.@Nullable Watched message)
            throws InputException {
        Warning next = new Warning(from.key(), from.stage() + 1, now);
        boolean advanced = log.advance(next, event, message);
        if (advanced) {
            stored.put(next.key(), next);
        }
        return advanced;
    }

    void withdraw(Warning warning) {
        if (stored.remove(warning.key()) != null) {
            log.store().write(WatchTables.remove(warning.key()));
        }
    }

    /** Drops those of jobs that have ended. A cancellation is kept for a week, to be shown and counted. */
    void dropEnded(List<StartedJob> jobs, Instant now) {
        Map<String, Instant> starts =
                jobs.stream().collect(Collectors.toMap(StartedJob::id, StartedJob::start, (first, second) -> second));
        for (Warning warning : List.copyOf(stored.values())) {
            boolean kept = warning.stage() >= CANCELLING && warning.at().isAfter(now.minus(Duration.ofDays(7)));
            if (!kept
                    && !warning.key().started().equals(starts.get(warning.key().job()))) {
                withdraw(warning);
            }
        }
    }

    static AuditEvent event(StartedJob job, AuditEvent.Kind kind, Topic topic, String detail, Instant now) {
        return new AuditEvent(
                now,
                job.user(),
                kind,
                topic.label,
                job.name(),
                detail,
                "",
                job.id(),
                job.account(),
                job.partition(),
                List.of());
    }
}
