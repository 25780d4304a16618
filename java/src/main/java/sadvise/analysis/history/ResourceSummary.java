package sadvise.analysis.history;

import java.util.List;
import org.jspecify.annotations.Nullable;
import sadvise.history.ResourceAmounts;
import sadvise.history.Run;

/**
 * One measure of a family of jobs. Null is unknown.
 *
 * @param asked by the latest run
 * @param suggested null where advice leaves the request as it is
 * @param runs those whose use is known, in the order of submission
 * @param median of what they used
 * @param max that any of them used
 */
public record ResourceSummary(
        @Nullable Double asked,
        @Nullable Double suggested,
        List<Run> runs,
        @Nullable Double median,
        @Nullable Double max) {
    static ResourceSummary of(Measure measure, Run latest, ResourceAmounts advised, List<Run> runs) {
        List<Run> measured = runs.stream().filter(run -> measure.used(run) > 0).toList();
        MinMedianMax range =
                MinMedianMax.of(measured.stream().mapToDouble(measure::used).toArray());
        return new ResourceSummary(
                known(measure.asked(latest)),
                known(measure.of(advised)),
                measured,
                range == null ? null : range.median(),
                range == null ? null : range.max());
    }

    private static @Nullable Double known(double amount) {
        return amount > 0 ? amount : null;
    }
}
