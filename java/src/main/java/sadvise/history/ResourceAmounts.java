package sadvise.history;

import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import sadvise.cluster.EffectiveRequest;
import sadvise.job.Memory;

/** The three figures that advice moves. Null means not set, or not advised. */
public record ResourceAmounts(
        @Nullable Memory memoryPerNode,
        @Nullable Duration time,
        @Nullable Integer cpus) {
    public static final ResourceAmounts NONE = new ResourceAmounts(null, null, null);

    public static ResourceAmounts of(EffectiveRequest effective) {
        return new ResourceAmounts(effective.memoryPerNode(), effective.time(), effective.cpus());
    }

    /** The figures that differ from earlier ones. */
    public ResourceAmounts changedFrom(ResourceAmounts before) {
        return new ResourceAmounts(
                Objects.equals(memoryPerNode, before.memoryPerNode) ? null : memoryPerNode,
                Objects.equals(time, before.time) ? null : time,
                Objects.equals(cpus, before.cpus) ? null : cpus);
    }
}
