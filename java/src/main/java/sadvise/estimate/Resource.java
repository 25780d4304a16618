package sadvise.estimate;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import sadvise.cluster.EffectiveRequest;
import sadvise.history.JobSize;
import sadvise.history.Run;
import sadvise.history.RunState;
import sadvise.job.Durations;
import sadvise.job.Memory;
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

    public double of(JobSize sizing) {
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
