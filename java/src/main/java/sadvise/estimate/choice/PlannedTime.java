package sadvise.estimate.choice;

import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import sadvise.estimate.Resource;
import sadvise.estimate.evidence.FamilyHistory;
import sadvise.estimate.evidence.InputTrend;
import sadvise.estimate.similar.RequestedSize;
import sadvise.estimate.similar.TrackedRun;

/**
 * The run time that the scheduler should plan a job with. Outrunning it kills nothing, so it aims at a short queue: a
 * short plan lets the job be backfilled, and an overrun delays the wide job that was waiting for its nodes. The
 * constants come from simulated backfill on public logs.
 */
public final class PlannedTime {
    private static final int RUNS = 10;
    private static final double SHORTEST_SECONDS = 10;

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
     * @param userShares what share of their limits the user's latest jobs of any kind used
     */
    public static double of(RequestedSize request, FamilyHistory family, List<Double> userShares) {
        InputTrend.Scaled scaled = family.of(Resource.TIME).scaledTo(request);
        if (scaled != null) {
            return scaled.largest();
        }
        List<Double> times = runTimes(request, family.recent());
        double[] logs = (times.isEmpty() ? userShares.stream().map(share -> share * request.time()) : times.stream())
                .mapToDouble(seconds -> Math.log(Math.max(SHORTEST_SECONDS, Math.min(seconds, request.time()))))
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

    /** How long the latest of the closest runs held their nodes. To the scheduler, one that failed early counts too. */
    private static List<Double> runTimes(RequestedSize request, List<TrackedRun> recent) {
        Predicate<RequestedSize> sameLimit = other -> other.time() == request.time();
        List<Predicate<RequestedSize>> closestFirst = List.of(
                sameLimit.and(
                        other -> other.cpus() == request.cpus() && other.stem().equals(request.stem())),
                sameLimit,
                // Without names, runs with another limit are other work.
                other -> request.isNamed());
        for (Predicate<RequestedSize> similar : closestFirst) {
            List<Double> times = recent.stream()
                    .filter(tracked -> similar.test(tracked.request()))
                    .map(tracked -> Resource.TIME.needed(tracked.run()))
                    .toList();
            if (!times.isEmpty()) {
                return times.subList(Math.max(0, times.size() - RUNS), times.size());
            }
        }
        return List.of();
    }
}
