package sadvise.rule;

import java.util.List;
import org.jspecify.annotations.Nullable;
import sadvise.estimate.waits.WaitFigures;
import sadvise.job.Change;

/**
 * What following a suggestion buys.
 *
 * @param waitMinutes the time within which most such jobs have started; null unless the suggested one has been much faster
 * @param billing Slurm's billing units; null unless they are known, and fall
 */
public record Gain(@Nullable Figures waitMinutes, @Nullable Figures billing) {
    /** One figure for the request as it is, and as suggested. */
    public record Figures(long asked, long suggested) {}

    /** Null where nothing can be said. */
    public static @Nullable Gain of(JobOnCluster asked, List<Change> changes, WaitFigures waits) {
        // A request does not follow a change of GPUs, so the figures after it would be wrong.
        if (changes.isEmpty()
                || changes.stream().anyMatch(Change::isOfGpus)
                || !asked.cluster().isSoleTargetOf(asked.request())) {
            return null;
        }
        Long units = asked.billingUnits();
        if (units == null && waits.isEmpty()) {
            return null;
        }
        JobOnCluster suggested = asked.with(changes);
        WaitFigures.Comparison faster = waits.compare(asked.sizeClass(), suggested.sizeClass());
        Long fewer = suggested.billingUnits();
        Figures billing = units != null && fewer != null && fewer < units ? new Figures(units, fewer) : null;
        return faster == null && billing == null
                ? null
                : new Gain(faster == null ? null : new Figures(faster.slower(), faster.faster()), billing);
    }
}
