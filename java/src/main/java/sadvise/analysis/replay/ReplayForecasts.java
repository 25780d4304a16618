package sadvise.analysis.replay;

import java.util.EnumMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import sadvise.estimate.Resource;

/** How the forecasts of a replay held: the risks that were stated for its cuts. */
public final class ReplayForecasts {
    private final Map<Resource, RiskTable> risks = new EnumMap<>(Resource.class);

    public void add(ReplayedJob job) {
        job.risks().forEach((resource, risk) -> {
            ReplayTotals totals = job.totals(resource);
            if (totals.cut() > 0) {
                risks.computeIfAbsent(resource, key -> new RiskTable()).add(risk, totals.killed() > 0);
            }
        });
    }

    /** Null when the resource was never cut. */
    public @Nullable RiskTable risks(Resource resource) {
        return risks.get(resource);
    }
}
