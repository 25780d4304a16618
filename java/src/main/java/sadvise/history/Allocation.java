package sadvise.history;

import java.time.Duration;
import org.jspecify.annotations.Nullable;
import sadvise.job.Memory;
import sadvise.job.TimeLimit;

/**
 * What a run held, or asked for if it never started. Counts are 0, and the rest null, when unknown.
 *
 * @param memory for the whole job
 */
public record Allocation(
        int cpus,
        int nodes,
        int gpus,
        @Nullable Memory memory,
        @Nullable TimeLimit timeLimit) {
    public @Nullable Memory memoryPerNode() {
        return memory == null ? null : memory.dividedBy(nodes);
    }

    /** The time limit, or null when it is unknown or there is none. */
    public @Nullable Duration time() {
        return timeLimit == null ? null : timeLimit.length();
    }
}
