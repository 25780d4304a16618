package sadvise.estimate.choice;

import org.jspecify.annotations.Nullable;
import sadvise.estimate.Resource;
import sadvise.estimate.evidence.ArrayOutliers;

/**
 * The limits of two submissions, for an array in which a few tasks need far more than the rest.
 *
 * @param whole what the array is advised, or asks, as one submission
 */
public record ArraySplitPlan(ArrayOutliers outliers, double forOutliers, double forRest, double whole) {
    /** Two submissions are worth the trouble when most tasks get no more than this fraction of the unsplit request. */
    private static final double LARGEST_SHARE = 0.6;

    private static final double REST_MARGIN = 2;
    private static final double OUTLIER_MARGIN = 1.5;
    private static final double FREED_MIB = 1024;
    private static final double FREED_SECONDS = 1800;

    static @Nullable ArraySplitPlan of(ArrayOutliers outliers, Resource resource, double whole) {
        double rest = REST_MARGIN * outliers.restNeed();
        double large = outliers.killed() ? whole : Math.min(whole, OUTLIER_MARGIN * outliers.need());
        boolean savesLittle = rest > LARGEST_SHARE * whole
                || whole - rest < (resource == Resource.MEMORY ? FREED_MIB : FREED_SECONDS);
        return savesLittle ? null : new ArraySplitPlan(outliers, large, rest, whole);
    }
}
