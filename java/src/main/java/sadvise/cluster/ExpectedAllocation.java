package sadvise.cluster;

import org.jspecify.annotations.Nullable;
import sadvise.job.Memory;

/**
 * What Slurm will give a whole job, which is more than it asks for where it gets whole cores or whole nodes.
 *
 * @param usableCpus those of its CPUs that it may run on, by which {@code --mem-per-cpu} is multiplied
 * @param memory null when unknown
 * @param exact false when the figures depend on something unknown, such as which nodes it gets; they are then the
 *     least that it asks Slurm for
 */
public record ExpectedAllocation(
        int cpus, int usableCpus, int gpus, @Nullable Memory memory, boolean exact) {}
