package sadvise.history;

import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import sadvise.cluster.Demand;
import sadvise.job.Memory;

/** The three figures that advice moves. Null means not set, or not advised. */
public record Sizing(
        @Nullable Memory memoryPerNode,
        @Nullable Duration time,
        @Nullable Integer cpus) {
    public static final Sizing NONE = new Sizing(null, null, null);

    public static Sizing of(Demand demand) {
        return new Sizing(demand.memoryPerNode(), demand.time(), demand.cpus());
    }

    /** The figures that differ from earlier ones. */
    public Sizing changedFrom(Sizing before) {
        return new Sizing(
                Objects.equals(memoryPerNode, before.memoryPerNode) ? null : memoryPerNode,
                Objects.equals(time, before.time) ? null : time,
                Objects.equals(cpus, before.cpus) ? null : cpus);
    }
}
