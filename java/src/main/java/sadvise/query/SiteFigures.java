package sadvise.query;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import sadvise.store.AuditTotals;

/**
 * Figures from the store, which are the same on every login node that shares it. They name no user.
 *
 * @param limits the names of the site's limits
 * @param week null until it has first been worked out
 */
public record SiteFigures(
        List<String> limits,
        List<AuditTotals.Total> audit,
        @Nullable Week week) {
    /** The seven days up to a time. The counts are those of {@code AdviceUptake}. */
    public record Week(
            Instant at,
            List<PartitionHours> hours,
            long applied,
            long followed,
            long ignored,
            long open,
            long killedByCuts) {}

    /** What the measured jobs of one partition held of one resource, and left unused. */
    public record PartitionHours(String partition, String resource, double held, double unused) {}
}
