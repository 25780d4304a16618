package sadvise.cluster;

import java.time.Duration;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sadvise.job.Memory;

/**
 * The limits of a QOS that bear on one job.
 *
 * @param flags as sacctmgr spells them, such as {@code PartitionTimeLimit} and {@code OverPartQOS}
 */
public record Qos(String name, @Nullable Duration maxWall, Tres perJob, Tres perNode, Tres perUser, Set<String> flags) {
    /** Limits on trackable resources. Null is no limit. */
    public record Tres(
            @Nullable Integer cpus,
            @Nullable Memory memory,
            @Nullable Integer nodes,
            @Nullable Integer gpus) {
        public static final Tres NONE = new Tres(null, null, null, null);
    }

    boolean hasLimits() {
        return maxWall != null
                || !flags.isEmpty()
                || !Stream.of(perJob, perNode, perUser).allMatch(Tres.NONE::equals);
    }
}
