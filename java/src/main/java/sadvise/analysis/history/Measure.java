package sadvise.analysis.history;

import java.util.Objects;
import org.jspecify.annotations.Nullable;
import sadvise.estimate.Resource;
import sadvise.history.ResourceAmounts;
import sadvise.history.Run;

/** The three things that a job asks for. Amounts are MiB per node, seconds and CPUs; zero is unknown. */
public enum Measure {
    MEMORY(Resource.MEMORY),
    CPUS(null),
    TIME(Resource.TIME);

    private final @Nullable Resource limit;

    Measure(@Nullable Resource limit) {
        this.limit = limit;
    }

    public double asked(Run run) {
        return limit == null ? run.allocation().cpus() : limit.asked(run);
    }

    /** Zero until the run has ended. For CPUs it is the mean number that were busy. */
    public double used(Run run) {
        if (!run.state().hasEnded()) {
            return 0;
        }
        return limit == null ? Objects.requireNonNullElse(run.busyCpus(), 0.0) : limit.needed(run);
    }

    public boolean killed(Run run) {
        return limit != null && limit.killed(run);
    }

    public double of(ResourceAmounts size) {
        return limit == null ? Objects.requireNonNullElse(size.cpus(), 0) : limit.of(size);
    }

    public UsageTotals.Hours of(UsageTotals usage) {
        return switch (this) {
            case MEMORY -> usage.memory();
            case CPUS -> usage.cpu();
            case TIME -> usage.time();
        };
    }
}
