package sadvise.cluster;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * What the cluster's accounting can be trusted for.
 *
 * @param stored whether there is a job database to ask
 * @param gathersUsage whether memory and CPU use are measured at all
 * @param sampleInterval how often they are; null when unknown
 * @param catchesSpikes whether peaks come from a kernel counter, so that a short run's peak is still true
 */
public record AccountingConfig(
        boolean stored,
        boolean gathersUsage,
        @Nullable Duration sampleInterval,
        PageCache pageCache,
        boolean catchesSpikes) {
    public static final AccountingConfig UNKNOWN = new AccountingConfig(true, true, null, PageCache.UNKNOWN, false);

    /** Whether memory peaks include page cache, which a job does not need. */
    public enum PageCache {
        COUNTED,
        NOT_COUNTED,
        UNKNOWN
    }
}
