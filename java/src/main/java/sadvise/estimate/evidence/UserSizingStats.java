package sadvise.estimate.evidence;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** How well one user sizes one resource, over all of their families. */
public final class UserSizingStats {
    private static final double GOOD_USE = 0.3;

    /**
     * The figures from an epoch second on.
     *
     * @param runs how many had measured a need
     * @param goodUseOverPrior how often a run used a good part of its request. Such a user's small runs are likelier to be the exception.
     */
    public record Snapshot(long since, int runs, double goodUseOverPrior) {}

    private final DecayingRate goodUse = new DecayingRate(1 / 6.0, 3, 0.01);
    private final List<Snapshot> snapshots = new ArrayList<>(List.of(new Snapshot(Long.MIN_VALUE, 0, 1)));

    /** Counts a run that ended at an epoch second, having used a share of its request. */
    public void add(long ended, double share) {
        goodUse.add(share > GOOD_USE, 1);
        snapshots.add(new Snapshot(Math.max(ended, latest().since), snapshots.size(), goodUse.overPrior()));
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
