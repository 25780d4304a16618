package sadvise.query;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * How a host is doing. Counts are since it started.
 *
 * @param at when these figures were taken
 * @param synced the time up to which accounting has been read; null if it never was
 * @param jobsHidden whether Slurm's PrivateData keeps the service from reading accounting
 * @param late answers that were ready only after their caller's deadline
 * @param latency for each of {@link #BOUNDS_MS} and then for the rest, the answers that took up to that long
 * @param storeProblem empty when the store works
 * @param findings by rule, the submissions on which it spoke
 * @param site null for a personal host, or when the store does not answer
 */
public record HostStatus(
        String version,
        boolean service,
        Instant started,
        Instant at,
        @Nullable Instant synced,
        boolean jobsHidden,
        String store,
        String storeProblem,
        int unwritten,
        List<String> configProblems,
        GuardStatus guard,
        WatchStatus watch,
        AuditStatus audit,
        int usersInMemory,
        long submissions,
        long advised,
        long changed,
        long refused,
        long late,
        long faults,
        long sacctCalls,
        List<Long> latency,
        Duration latencySum,
        Map<String, Long> findings,
        MailStatus mail,
        @Nullable SiteFigures site) {
    /** A status that an older host saved or sent lacks the last fields. */
    public HostStatus {
        findings = Objects.requireNonNullElse(findings, Map.of());
        watch = Objects.requireNonNullElse(watch, WatchStatus.OFF);
        mail = Objects.requireNonNullElse(mail, MailStatus.OFF);
    }

    public static final List<Double> BOUNDS_MS =
            List.of(0.25, 0.5, 1.0, 2.5, 5.0, 10.0, 25.0, 50.0, 100.0, 250.0, 1000.0, 2000.0);

    public long answers() {
        return latency.stream().mapToLong(Long::longValue).sum();
    }

    /** The bound, in milliseconds, within which a share of the answers came; infinite past the last. */
    public double percentileMillis(double share) {
        long seen = 0;
        for (int i = 0; i < BOUNDS_MS.size(); i++) {
            seen += latency.get(i);
            if (seen >= share * answers()) {
                return BOUNDS_MS.get(i);
            }
        }
        return Double.POSITIVE_INFINITY;
    }
}
