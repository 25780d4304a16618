package sadvise.analysis.history;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The least, the median and the most of some figures. */
public record MinMedianMax(double min, double median, double max) {
    /** Null if there are none. */
    public static @Nullable MinMedianMax of(double[] figures) {
        double[] sorted = figures.clone();
        Arrays.sort(sorted);
        int count = sorted.length;
        return count == 0
                ? null
                : new MinMedianMax(sorted[0], (sorted[(count - 1) / 2] + sorted[count / 2]) / 2, sorted[count - 1]);
    }
}
