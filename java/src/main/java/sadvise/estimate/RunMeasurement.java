package sadvise.estimate;

import java.time.Duration;
import sadvise.cluster.AccountingConfig;
import sadvise.history.Run;
import sadvise.history.RunState;

/**
 * What an ended run says of one resource.
 *
 * @param amount the least that it needed
 * @param measured whether that is a measure of its need, and not only a lower bound
 */
public record RunMeasurement(double amount, boolean measured) {
    /** Below this many MiB or seconds, differences between runs are noise, and a run counts as this. */
    public static final double NOISE = 10;

    public static final RunMeasurement NONE = new RunMeasurement(0, false);

    /** A run that fails sooner than this has not reached its work. */
    private static final Duration EARLY_FAILURE = Duration.ofMinutes(10);

    private static final int FEWEST_SAMPLES = 4;

    /** Two of Slurm's default intervals. */
    private static final Duration SHORTEST_AT_UNKNOWN_INTERVAL = Duration.ofSeconds(60);

    /** A lone sample at start-up shows a few MiB. A short run that shows this much was sampled more often than that. */
    private static final double AT_WORK_MIB = 100;

    private static final Duration SHORTEST_SEEN_AT_WORK = Duration.ofSeconds(10);

    public static RunMeasurement of(Run run, Resource resource, AccountingConfig accounting) {
        double amount = resource.needed(run);
        Duration elapsed = run.elapsed();
        boolean measured;
        if (resource.killed(run)) {
            measured = amount > 0;
        } else if (resource == Resource.TIME) {
            measured = elapsed != null && didItsWork(run, elapsed);
        } else {
            measured = amount > 0
                    && elapsed != null
                    && wasSampled(elapsed, amount, accounting)
                    && (didItsWork(run, elapsed) || run.state() == RunState.TIMEOUT);
        }
        return measured || amount > 0 ? new RunMeasurement(Math.max(amount, NOISE), measured) : NONE;
    }

    private static boolean didItsWork(Run run, Duration elapsed) {
        return switch (run.state()) {
            case COMPLETED -> true;
            case UNKNOWN -> !elapsed.isZero();
            case FAILED -> elapsed.compareTo(EARLY_FAILURE) > 0;
            default -> false;
        };
    }

    private static boolean wasSampled(Duration elapsed, double peak, AccountingConfig accounting) {
        Duration interval = accounting.sampleInterval();
        if (!accounting.gathersUsage()) {
            return false;
        }
        if (accounting.catchesSpikes()) {
            return true;
        }
        if (interval == null) {
            return elapsed.compareTo(peak >= AT_WORK_MIB ? SHORTEST_SEEN_AT_WORK : SHORTEST_AT_UNKNOWN_INTERVAL) >= 0;
        }
        return !interval.isZero() && elapsed.toSeconds() >= interval.toSeconds() * FEWEST_SAMPLES;
    }
}
