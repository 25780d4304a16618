package sadvise.history;

import java.time.Duration;
import org.jspecify.annotations.Nullable;
import sadvise.job.Memory;
import sadvise.job.MemoryRequest;
import sadvise.job.TimeLimit;

/**
 * What a run held, or asked for if it never started. Counts are 0, and the rest null, when unknown.
 *
 * @param memory for the whole job
 * @param memoryKind the option that asked for it, where accounting shows that
 */
public record Allocation(
        int cpus,
        int nodes,
        int gpus,
        @Nullable Memory memory,
        @Nullable TimeLimit timeLimit,
        MemoryRequest.@Nullable Kind memoryKind) {
    public Allocation(int cpus, int nodes, int gpus, @Nullable Memory memory, @Nullable TimeLimit timeLimit) {
        this(cpus, nodes, gpus, memory, timeLimit, null);
    }

    /** The memory as one kind of option would ask for it. */
    public @Nullable MemoryRequest memoryAs(MemoryRequest.Kind kind) {
        int count = switch (kind) {
            case PER_NODE -> nodes;
            case PER_CPU -> cpus;
            case PER_GPU -> gpus;
        };
        return memory == null
                ? null
                : new MemoryRequest(kind, Memory.ofMib(memory.dividedBy(count).mib()));
    }

    public @Nullable Memory memoryPerNode() {
        return memory == null ? null : memory.dividedBy(nodes);
    }

    /** The time limit, or null when it is unknown or there is none. */
    public @Nullable Duration time() {
        return timeLimit == null ? null : timeLimit.length();
    }
}
