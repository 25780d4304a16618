package sadvise.estimate.choice;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import sadvise.estimate.Resource;
import sadvise.estimate.evidence.RequestEvidence;
import sadvise.estimate.similar.RequestedSize;

/**
 * The run time that the scheduler should plan a job with. Outrunning it kills nothing, so it aims at a short queue: a
 * short plan lets the job be backfilled, and an overrun delays the wide job that was waiting for its nodes. The
 * constants come from simulated backfill on public logs.
 */
public final class PlannedTime {
    private static final int RUNS = 10;

    /** How many standard deviations of the runs' logarithms are added to their mean. */
    private static final double DEVIATIONS = 0.9;

    /** A longer limit leaves room for a longer overrun, so the plan grows with the limit, from a usual one. */
    private static final double LIMIT_POWER = 0.3;

    private static final double USUAL_LIMIT_SECONDS = 4 * 3600;
    private static final double LONGEST_LIMIT_SECONDS = 8 * USUAL_LIMIT_SECONDS;

    /** Narrow jobs fit the most gaps and gain the least, so their plans are longer. */
    private static final double CPU_POWER = -0.17;

    private static final double USUAL_CPUS = 8;
    private static final double MOST_CPUS = 64;

    private PlannedTime() {}

    /**
     * In seconds, or 0 with nothing to go by.
     *
     * @param evidence null for a job with no similar runs
     * @param userShares what share of their limits the user's latest jobs of any kind used
     */
    public static double of(RequestedSize request, @Nullable RequestEvidence evidence, List<Double> userShares) {
        if (evidence != null && evidence.scaled() != null) {
            return evidence.closest().largest();
        }
        // Without names, runs with another limit are other work.
        boolean similar =
                evidence != null && (request.isNamed() || evidence.similarity() != RequestEvidence.Similarity.FAMILY);
        double[] logs = (evidence != null && similar
                        ? evidence.latestRuns(RUNS).stream()
                                .map(run -> run.measurement(Resource.TIME).amount())
                        : userShares.stream().map(share -> share * request.time()))
                .mapToDouble(seconds -> Math.log(Math.min(seconds, request.time())))
                .sorted()
                .toArray();
        if (logs.length == 0) {
            return 0;
        }
        double mean = Arrays.stream(logs).sum() / logs.length;
        double variance =
                Arrays.stream(logs).map(log -> (log - mean) * (log - mean)).sum() / logs.length;
        double cpus = request.cpus() == 0 ? MOST_CPUS : Math.min(request.cpus(), MOST_CPUS);
        double plan = mean
                + DEVIATIONS * Math.sqrt(variance)
                + LIMIT_POWER * Math.log(Math.min(request.time(), LONGEST_LIMIT_SECONDS) / USUAL_LIMIT_SECONDS)
                + CPU_POWER * Math.log(cpus / USUAL_CPUS);
        // A plan that every run would have outrun is no forecast.
        return Math.rint(Math.exp(Math.max(plan, logs[0])));
    }
}
