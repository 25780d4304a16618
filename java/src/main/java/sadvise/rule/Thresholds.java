package sadvise.rule;

/**
 * The shares, from 0 to 1, at which rules report a finding.
 *
 * @param memOver memory use below this is an over-request
 * @param memNearLimit memory use above this is near the limit
 * @param timeOver run time below this share of the limit is an over-request
 * @param cpuIdle CPU efficiency below this is idle
 * @param arrayShare an array that can take more than this of a partition wants a throttle
 * @param rareTier nodes that make up no more than this of those on offer are scarce
 */
public record Thresholds(
        double memOver, double memNearLimit, double timeOver, double cpuIdle, double arrayShare, double rareTier) {
    public static final Thresholds DEFAULT = new Thresholds(0.5, 0.95, 0.5, 0.5, 0.5, 0.1);
}
