package sadvise.rule.history;

import java.util.List;
import java.util.Objects;
import sadvise.cluster.Demand;
import sadvise.estimate.CpuUse;
import sadvise.estimate.Resource;
import sadvise.history.Run;
import sadvise.job.Memory;
import sadvise.rule.Finding;
import sadvise.rule.Rule;
import sadvise.rule.Severity;
import sadvise.rule.Topic;

/** Similar runs used little CPU and moved much data, so more cores will not help. */
final class IoBound implements Rule<Past> {
    private static final double LITTLE_CPU = 0.3;
    private static final double HEAVY_MIB_PER_SECOND = 20;
    private static final Memory LEAST_TRAFFIC = Memory.ofGib(1);

    @Override
    public String name() {
        return "io-bound";
    }

    @Override
    public List<Finding> check(Past past) {
        CpuUse use = past.cpuUse();
        Demand demand = past.demand();
        // One fully busy core among many is a serial program, whatever it reads.
        if (use == null
                || demand.gpus() > 0
                || use.busiest() >= LITTLE_CPU * demand.cpus()
                || Math.abs(use.typical() - 1) < 0.1
                || !use.runs().stream().allMatch(IoBound::isHeavy)) {
            return List.of();
        }
        Memory traffic = use.runs().stream()
                .map(IoBound::traffic)
                .reduce(Memory.ZERO, Memory::plus)
                .dividedBy(use.runs().size());
        String message = Phrases.lastRuns(use.runs().size()) + " each moved about " + traffic + " with "
                + Phrases.cpus(use.typical())
                + " CPUs busy, so more cores will not help; stage the data on scratch, and bundle small files";
        return List.of(Finding.of(name(), Severity.NOTE, Topic.DISK, message, 0.4)
                .basedOn(Phrases.basis(
                        use.runs(),
                        run -> traffic(run) + " read and written in " + Resource.TIME.format(Resource.TIME.needed(run))
                                + ", " + Phrases.busy(run),
                        "each moved over 20M a second with under 30% of its CPUs busy")));
    }

    private static boolean isHeavy(Run run) {
        return traffic(run).exceeds(LEAST_TRAFFIC)
                && traffic(run).mib() > HEAVY_MIB_PER_SECOND * Resource.TIME.needed(run);
    }

    private static Memory traffic(Run run) {
        return Objects.requireNonNullElse(run.usage().disk(), Memory.ZERO);
    }
}
