package sadvise.rule.history;

import java.util.List;
import java.util.Objects;
import sadvise.cluster.Demand;
import sadvise.estimate.CpuUse;
import sadvise.estimate.DiskUse;
import sadvise.estimate.Resource;
import sadvise.history.Run;
import sadvise.job.Memory;
import sadvise.rule.Finding;
import sadvise.rule.Rule;
import sadvise.rule.Severity;
import sadvise.rule.Topic;

/** Similar runs used little CPU and moved much data, so more cores will not help. */
final class IoBound implements Rule<Past> {

    @Override
    public String name() {
        return "io-bound";
    }

    @Override
    public List<Finding> check(Past past) {
        CpuUse use = past.cpuUse();
        Demand demand = past.demand();

        if (use == null
                || demand.gpus() > 0
                || !DiskUse.leavesCpusIdle(use.busiest(), use.typical(), demand.cpus())
                || !use.runs().stream().allMatch(DiskUse::isHeavy)) {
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

    private static Memory traffic(Run run) {
        return Objects.requireNonNullElse(run.usage().disk(), Memory.ZERO);
    }
}
