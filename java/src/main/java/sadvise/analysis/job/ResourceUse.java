package sadvise.analysis.job;

import org.jspecify.annotations.Nullable;

/**
 * How much of one resource was used.
 *
 * @param share from 0 to 1, or more where a limit was exceeded; null when accounting cannot support one
 * @param text the amounts behind the share, or why it is unknown
 */
public record ResourceUse(@Nullable Double share, String text) {
    static ResourceUse unknown(String reason) {
        return new ResourceUse(null, reason);
    }

    boolean isAbove(double threshold) {
        return share != null && share > threshold;
    }
}
