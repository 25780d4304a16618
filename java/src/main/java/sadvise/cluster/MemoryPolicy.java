package sadvise.cluster;

import org.jspecify.annotations.Nullable;
import sadvise.job.Memory;
import sadvise.job.MemoryRequest;

/** Slurm's DefMemPer* and MaxMemPer* settings at one level. Null means not set there. */
public record MemoryPolicy(
        @Nullable MemoryRequest byDefault,
        @Nullable Memory defaultPerGpu,
        @Nullable MemoryRequest max) {
    public static final MemoryPolicy NONE = new MemoryPolicy(null, null, null);

    public MemoryPolicy orElse(MemoryPolicy fallback) {
        return new MemoryPolicy(
                byDefault != null ? byDefault : fallback.byDefault,
                defaultPerGpu != null ? defaultPerGpu : fallback.defaultPerGpu,
                max != null ? max : fallback.max);
    }
}
