package sadvise.policy;

import java.time.Duration;
import sadvise.history.ResourceAmounts;
import sadvise.job.Durations;
import sadvise.job.Memory;
import sadvise.job.Plural;
import sadvise.rule.FindingTopic;
import sadvise.settings.SettingParsers;

/** A figure of a request that a limit can bound. Amounts are MiB, minutes or counts. Overrides store these names. */
public enum LimitMeasure {
    MEMORY("mem", FindingTopic.MEMORY),
    TIME("time", FindingTopic.TIME),
    CPUS("cpus", FindingTopic.CPUS),
    GPUS("gpus", FindingTopic.GPUS),
    NODES("nodes", FindingTopic.NODES),
    ARRAY_WIDTH("array_width", FindingTopic.ARRAY),
    MEMORY_PER_CPU("mem_per_cpu", FindingTopic.MEMORY),
    CPUS_PER_GPU("cpus_per_gpu", FindingTopic.CPUS),
    MEMORY_PER_GPU("mem_per_gpu", FindingTopic.MEMORY);

    private final String key;
    private final FindingTopic topic;

    LimitMeasure(String key, FindingTopic topic) {
        this.key = key;
        this.topic = topic;
    }

    /** Its name in a grant, and after {@code max_} in the site config. */
    public String key() {
        return key;
    }

    FindingTopic topic() {
        return topic;
    }

    /** Whether the components of a heterogeneous job add up. */
    public boolean isSummed() {
        return this == CPUS || this == GPUS || this == NODES;
    }

    /** Reads a bound. To Slurm, zero memory or time means all there is, so a cap to zero would do the opposite. */
    public long parse(String text) {
        long amount = switch (topic) {
            case MEMORY -> SettingParsers.memory(text).mib();
            case TIME -> SettingParsers.length(text).toMinutes();
            default -> SettingParsers.count(text);
        };
        if (amount == 0 && this != GPUS) {
            throw new IllegalArgumentException("must be above zero");
        }
        return amount;
    }

    long of(JobFigures job) {
        return switch (this) {
            case MEMORY -> job.memory();
            case TIME -> job.time();
            case CPUS -> job.cpus();
            case GPUS -> job.gpus();
            case NODES -> job.nodes();
            case ARRAY_WIDTH -> job.arrayWidth();
            case MEMORY_PER_CPU -> job.memoryPerCpu();
            case CPUS_PER_GPU -> job.cpusPerGpu();
            case MEMORY_PER_GPU -> job.memoryPerGpu();
        };
    }

    /** This figure of a size; 0 when it has none. */
    long of(ResourceAmounts size) {
        return switch (this) {
            case MEMORY ->
                size.memoryPerNode() == null ? 0 : size.memoryPerNode().mib();
            case TIME -> size.time() == null ? 0 : (size.time().toSeconds() + 59) / 60;
            case CPUS -> size.cpus() == null ? 0 : size.cpus();
            default -> 0;
        };
    }

    public String describe(long amount) {
        if (amount == JobFigures.UNLIMITED) {
            return this == TIME ? "unlimited time" : "all of a node's memory";
        }
        return switch (this) {
            case MEMORY -> memory(amount) + " a node";
            case TIME -> Durations.format(Duration.ofMinutes(amount));
            case CPUS -> Plural.of(amount, "CPU");
            case GPUS -> Plural.of(amount, "GPU");
            case NODES -> Plural.of(amount, "node");
            case ARRAY_WIDTH -> Plural.of(amount, "task") + " at once";
            case MEMORY_PER_CPU -> memory(amount) + " a CPU";
            case CPUS_PER_GPU -> Plural.of(amount, "CPU") + " a GPU";
            case MEMORY_PER_GPU -> memory(amount) + " a GPU";
        };
    }

    private static String memory(long mib) {
        return mib < 10_000 ? Memory.ofMib(mib).option() : Memory.ofMib(mib).toString();
    }
}
