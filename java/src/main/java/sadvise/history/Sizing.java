package sadvise.history;

import java.time.Duration;
import org.jspecify.annotations.Nullable;
import sadvise.job.Memory;

/** The three figures that advice moves. Null means not set, or not advised. */
public record Sizing(
        @Nullable Memory memoryPerNode,
        @Nullable Duration time,
        @Nullable Integer cpus) {
    public static final Sizing NONE = new Sizing(null, null, null);
}
