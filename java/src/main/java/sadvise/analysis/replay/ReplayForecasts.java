package sadvise.analysis.replay;

import java.time.Duration;
import java.util.EnumMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import sadvise.estimate.Resource;
import sadvise.history.ResourceAmounts;

/** How the forecasts of a replay held: the risks that were stated for its cuts, and its planned times. */
public final class ReplayForecasts {
    private final Map<Resource, RiskTable> risks = new EnumMap<>(Resource.class);

    private long planned;
    private long outran;

    public void add(ReplayedJob job) {
        Duration plan = job.planned();
        ReplayOutcome time = plan == null ? null : ReplayOutcome.of(job.run(), Resource.TIME, ResourceAmounts.NONE);
        if (plan != null && time != null) {
            planned++;
            outran += time.needed() > plan.toSeconds() ? 1 : 0;
        }
        job.risks().forEach((resource, risk) -> {
            ReplayTotals totals = job.totals(resource);
            if (totals.cut() > 0) {
                risks.computeIfAbsent(resource, key -> new RiskTable()).add(risk, totals.killed() > 0);
            }
        });
    }

    /** How many ended jobs had a planned time. */
    public long planned() {
        return planned;
    }

    /** How many of those ran for longer. */
    public long outran() {
        return outran;
    }

    /** Null when the resource was never cut. */
    public @Nullable RiskTable risks(Resource resource) {
        return risks.get(resource);
    }
}
