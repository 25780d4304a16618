package sadvise.estimate.evidence;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.stream.Stream;

/** How well one user sizes one resource, over all of their families. */
public final class UserSizingStats {
    private static final double GOOD_USE = 0.3;
    private static final int LATEST_SHARES = 10;

    /** The shares of a request at which it is counted how many runs used more. */
    private static final double[] SHARES = {1 / 32.0, 1 / 16.0, 1 / 8.0, 0.25, 0.5, 0.8};

    /** The figures from an epoch second on. */
    public static final class Snapshot {
        private final long since;
        private final int runs;
        private final double goodUseOverPrior;
        private final float[] aboveOverPrior = new float[SHARES.length];

        private Snapshot(long since, int runs, DecayingRate goodUse, List<DecayingRate> above) {
            this.since = since;
            this.runs = runs;
            goodUseOverPrior = goodUse.overPrior();
            for (int i = 0; i < SHARES.length; i++) {
                aboveOverPrior[i] = (float) above.get(i).overPrior();
            }
        }

        /** How many runs had measured a need. */
        public int runs() {
            return runs;
        }

        /** How often a run lately used a good part of its request. Such a user's small runs are likelier to be the exception. */
        public double goodUseOverPrior() {
            return goodUseOverPrior;
        }

        /** How often, over the last several hundred runs, one used more than a share of its request. */
        public double aboveOverPrior(double share) {
            int i = 0;
            while (i < SHARES.length - 2 && share > SHARES[i + 1]) {
                i++;
            }
            double along = Math.max(0, Math.min(1, (share - SHARES[i]) / (SHARES[i + 1] - SHARES[i])));
            return aboveOverPrior[i] * (1 - along) + aboveOverPrior[i + 1] * along;
        }
    }

    private final DecayingRate goodUse = new DecayingRate(1 / 6.0, 3, 0.01);
    private final List<DecayingRate> above = Stream.generate(() -> new DecayingRate(0.15, 2, 0.002))
            .limit(SHARES.length)
            .toList();
    private final List<Snapshot> snapshots = new ArrayList<>(List.of(new Snapshot(Long.MIN_VALUE, 0, goodUse, above)));
    private final Deque<Double> latestShares = new ArrayDeque<>();

    /** Counts a run that ended at an epoch second, having used a share of its request. */
    public void add(long ended, double share) {
        goodUse.add(share > GOOD_USE, 1);
        for (int i = 0; i < SHARES.length; i++) {
            above.get(i).add(share > SHARES[i], 1);
        }
        snapshots.add(new Snapshot(Math.max(ended, latest().since), snapshots.size(), goodUse, above));
        latestShares.addLast(share);
        if (latestShares.size() > LATEST_SHARES) {
            latestShares.removeFirst();
        }
    }

    /** What share of its request each of the last few runs used. */
    public List<Double> latestShares() {
        return List.copyOf(latestShares);
    }

    public Snapshot latest() {
        return snapshots.get(snapshots.size() - 1);
    }

    public Snapshot asOf(long second) {
        // The comparator finds no equal, so the search gives the place after the last snapshot before that second.
        return snapshots.get(
                -2 - Collections.binarySearch(snapshots, latest(), (each, unused) -> each.since < second ? -1 : 1));
    }
}
