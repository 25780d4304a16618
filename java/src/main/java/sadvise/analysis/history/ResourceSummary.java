package sadvise.analysis.history;

import java.util.List;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;
import sadvise.history.Run;

/**
 * One resource of a family of jobs. Null is unknown.
 *
 * @param asked by the latest run
 * @param median of what the ended runs used
 * @param max that any of them used
 */
public record ResourceSummary(
        @Nullable Double asked,
        @Nullable Double median,
        @Nullable Double max) {
    /** From amounts in which zero is unknown. */
    static ResourceSummary of(double asked, List<Run> runs, ToDoubleFunction<Run> used) {
        MinMedianMax range = MinMedianMax.of(runs.stream()
                .filter(run -> run.state().hasEnded())
                .mapToDouble(used)
                .filter(amount -> amount > 0)
                .toArray());
        return new ResourceSummary(
                asked > 0 ? asked : null, range == null ? null : range.median(), range == null ? null : range.max());
    }
}
