package sadvise.rule.history;

import java.util.List;
import sadvise.cluster.EffectiveRequest;
import sadvise.estimate.Resource;
import sadvise.job.Memory;
import sadvise.job.Request;
import sadvise.rule.Finding;
import sadvise.rule.FindingTopic;
import sadvise.rule.Rule;
import sadvise.rule.Severity;

/** A large request with nothing similar behind it. Asking generously is right for a first run, so this never cuts. */
final class FirstRunLarge implements Rule<HistoryRuleInputs> {
    private static final double LARGE_CPU_HOURS = 1000;
    private static final double LARGE_GPU_HOURS = 100;
    private static final double LARGE_GIB_HOURS = 8000;
    private static final double SECONDS_PER_HOUR = 3600;

    @Override
    public String name() {
        return "first-run-large";
    }

    @Override
    public List<Finding> check(HistoryRuleInputs past) {
        if (!past.similar().isFirstRun()
                || !past.jobOnCluster().cluster().accounting().stored()) {
            return List.of();
        }
        EffectiveRequest effective = past.effective();
        Request request = past.jobOnCluster().request();
        Memory memory = effective.totalMemory();
        Memory inputs = past.jobOnCluster().submission().inputs();
        if (inputs != null && memory != null && inputs.exceeds(memory) && request.array() == null) {
            return List.of(Finding.of(
                    name(),
                    Severity.NOTE,
                    FindingTopic.MEMORY,
                    "its inputs come to " + inputs + ", more than its " + memory
                            + " of memory; that is too little if it loads them whole",
                    0.3));
        }
        // A default limit is the site's choice, and says nothing of how long the user expects to run.
        double hours = request.time() == null ? 1 : Resource.TIME.asked(effective) / SECONDS_PER_HOUR;
        hours *= request.array() == null ? 1 : request.array().tasks();
        String size = largeSize(effective, hours);
        return size.isEmpty()
                ? List.of()
                : List.of(Finding.of(
                        name(),
                        Severity.NOTE,
                        FindingTopic.REQUEST,
                        "up to " + size
                                + ", and no similar job has run before; a short test on a tenth of the data would show what it needs",
                        0.2));
    }

    /** The first measure by which the job is large; empty if it is by none. */
    private static String largeSize(EffectiveRequest effective, double hours) {
        if (effective.gpus() * hours >= LARGE_GPU_HOURS) {
            return Math.round(effective.gpus() * hours) + " GPU-hours";
        }
        if (effective.cpus() * hours >= LARGE_CPU_HOURS) {
            return Math.round(effective.cpus() * hours) + " CPU-hours";
        }
        Memory memory = effective.totalMemory();
        return memory != null && memory.gib() * hours >= LARGE_GIB_HOURS
                ? Math.round(memory.gib() * hours) + " GB-hours of memory"
                : "";
    }
}
