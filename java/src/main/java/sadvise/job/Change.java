package sadvise.job;

import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;

/** One suggested option, in a form that sbatch accepts. */
public sealed interface Change {
    SlurmOption option();

    /** The options of some changes, with spaces between. */
    static String options(List<Change> changes) {
        return changes.stream().map(change -> change.option().toString()).collect(Collectors.joining(" "));
    }

    /** Whether the shim can set it on a job. Slurm has already derived other figures from counts of nodes and tasks. */
    default boolean isSettable() {
        return this instanceof OfMemory
                || this instanceof OfTime
                || option().name().equals("array")
                || (this instanceof OfCount of && of.what() == Count.CPUS_PER_TASK);
    }

    /** Whether it sets a count of GPUs. */
    default boolean isOfGpus() {
        return option().name().equals("gres") || option().name().startsWith("gpus");
    }

    /** Whether it sets a count that tasks or GPUs may follow. */
    default boolean mayChangeTasksOrGpus() {
        return isOfGpus() || (this instanceof OfCount of && of.what() != Count.CPUS_PER_TASK);
    }

    /** A new amount of memory. */
    record OfMemory(MemoryRequest memory) implements Change {
        @Override
        public SlurmOption option() {
            return new SlurmOption(memory.kind().option(), memory.amount().option());
        }
    }

    /** A new time limit. */
    record OfTime(Duration limit) implements Change {
        @Override
        public SlurmOption option() {
            return new SlurmOption("time", Durations.format(limit));
        }
    }

    /** A new count of CPUs, tasks or nodes. */
    record OfCount(Count what, int count) implements Change {
        @Override
        public SlurmOption option() {
            return new SlurmOption(what.option, Integer.toString(count));
        }
    }

    /** Any other option, such as a partition or an array throttle. */
    record Other(SlurmOption option) implements Change {}

    /** The counts that advice can change. */
    enum Count {
        CPUS_PER_TASK("cpus-per-task"),
        NTASKS("ntasks"),
        NTASKS_PER_NODE("ntasks-per-node"),
        NODES("nodes");

        private final String option;

        Count(String option) {
            this.option = option;
        }
    }
}
