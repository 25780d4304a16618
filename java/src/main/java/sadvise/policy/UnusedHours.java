package sadvise.policy;

import java.time.Duration;
import java.util.Locale;
import sadvise.cluster.AccountingConfig;
import sadvise.estimate.Resource;
import sadvise.estimate.evidence.RunValidity;
import sadvise.history.Allocation;
import sadvise.history.Run;
import sadvise.history.Usage;

/** What a run held and did not use, times its length. What accounting did not measure counts as used. */
public enum UnusedHours {
    CPU(LimitMeasure.CPUS),
    GPU(LimitMeasure.GPUS),
    GB(LimitMeasure.MEMORY);

    private final LimitMeasure measure;

    UnusedHours(LimitMeasure measure) {
        this.measure = measure;
    }

    LimitMeasure measure() {
        return measure;
    }

    /** Its key in the site config. */
    public String key() {
        return "max_unused_" + name().toLowerCase(Locale.ROOT) + "_hours";
    }

    double of(Run run, AccountingConfig accounting) {
        Duration elapsed = run.elapsed();
        if (elapsed == null) {
            return 0;
        }
        Allocation held = run.allocation();
        Double busyCpus = run.busyCpus();
        // This is the highest sample, so a GPU counts as unused only by what it never reached.
        Integer gpuPercent = run.usage().gpuUtilisation();
        double unused = switch (this) {
            case CPU -> busyCpus == null ? 0 : held.cpus() - busyCpus;
            case GPU ->
                gpuPercent == null || elapsed.toSeconds() < Usage.SHORTEST_GPU_SECONDS
                        ? 0
                        : held.gpus() - gpuPercent / 100.0;
            case GB ->
                RunValidity.measuresNeed(run, Resource.MEMORY, accounting)
                        ? (Resource.MEMORY.asked(run) - Resource.MEMORY.needed(run)) * Math.max(1, held.nodes()) / 1024
                        : 0;
        };
        return Math.max(0, unused) * elapsed.toSeconds() / 3600;
    }
}
