package sadvise.estimate;

import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import sadvise.cluster.EffectiveRequest;
import sadvise.cluster.EligibleNodes;
import sadvise.history.ResourceAmounts;
import sadvise.history.Run;
import sadvise.history.RunState;
import sadvise.job.Change;
import sadvise.job.Durations;
import sadvise.job.Memory;
import sadvise.job.MemoryRequest;
import sadvise.job.Rounding;

/** The two limits that kill a job. Amounts are MiB per node and seconds; zero is unknown. */
public enum Resource {
    MEMORY(RunState.OUT_OF_MEMORY),
    TIME(RunState.TIMEOUT);

    public static final List<Resource> ALL = List.of(values());

    private final RunState fatal;

    Resource(RunState fatal) {
        this.fatal = fatal;
    }

    public boolean killed(Run run) {
        return run.state() == fatal;
    }

    public double asked(EffectiveRequest effective) {
        return amount(effective.memoryPerNode(), effective.time());
    }

    public double asked(Run run) {
        return amount(run.allocation().memoryPerNode(), run.allocation().time());
    }

    public double of(ResourceAmounts sizing) {
        return amount(sizing.memoryPerNode(), sizing.time());
    }

    /** What a run is known to have needed. One that died at its limit needed at least that. */
    public double needed(Run run) {
        Memory peak = run.usage().peakPerNode();
        double used = amount(peak == null ? run.usage().peak() : peak, run.elapsed());
        double asked = asked(run);
        return killed(run) && asked > 0 ? asked : used;
    }

    public String format(double amount) {
        return this == MEMORY ? memory(amount).toString() : Durations.format(time(amount));
    }

    /** The next amount that advice can be given in. */
    public double roundUp(double amount) {
        return this == MEMORY
                ? Rounding.up(memory(amount)).mib()
                : Rounding.up(time(amount)).toSeconds();
    }

    /** The option for the next round value that gives at least an amount. Memory keeps its kind of option. */
    public Change changeToAtLeast(EffectiveRequest effective, double amount) {
        return this == MEMORY ? effective.memoryAtLeast(memory(amount)) : new Change.OfTime(Rounding.up(time(amount)));
    }

    public Change changeToAtMost(EffectiveRequest effective, double amount) {
        return this == MEMORY ? effective.memoryAtMost(memory(amount)) : new Change.OfTime(time(amount));
    }

    /** Without rounding; the job must already have a limit. */
    public Change changeToExactly(EffectiveRequest effective, double amount) {
        if (this == TIME) {
            return new Change.OfTime(time(amount));
        }
        MemoryRequest now = Objects.requireNonNull(effective.memory());
        return new Change.OfMemory(new MemoryRequest(
                now.kind(),
                Memory.ofMib(now.amount().times(amount / asked(effective)).mib())));
    }

    /** The amount that one of those options gives a job. */
    public double givenBy(EffectiveRequest effective, Change change) {
        return this == MEMORY
                ? effective.perNode((Change.OfMemory) change).mib()
                : ((Change.OfTime) change).limit().toSeconds();
    }

    /** The most that a job could get; infinite when there is no known limit. */
    public double mostOf(EligibleNodes nodes) {
        double most = amount(nodes.largestMemory(), nodes.maxTime());
        return most == 0 ? Double.POSITIVE_INFINITY : most;
    }

    public static Memory memory(double mib) {
        return Memory.ofMib((long) Math.ceil(mib));
    }

    public static Duration time(double seconds) {
        return Duration.ofSeconds((long) Math.ceil(seconds));
    }

    private double amount(@Nullable Memory memory, @Nullable Duration time) {
        if (this == MEMORY) {
            return memory == null ? 0 : memory.mib();
        }
        return time == null ? 0 : time.toSeconds();
    }
}
