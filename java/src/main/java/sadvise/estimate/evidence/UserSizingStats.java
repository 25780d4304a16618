package sadvise.estimate.evidence;

/** How one user sizes one resource, over all of their families. */
public final class UserSizingStats {
    private static final double GOOD_USE = 0.3;

    /** How often a run uses a good part of its request. Such a user's small runs are likelier to be the exception. */
    public final DecayingRate goodUse = new DecayingRate(1 / 6.0, 3, 0.01);

    private int runs;
    private int cutsTried;

    void noteUse(double share) {
        runs++;
        goodUse.add(share > GOOD_USE, 1);
    }

    void noteCutTried() {
        cutsTried++;
    }

    public int runs() {
        return runs;
    }

    public int cutsTried() {
        return cutsTried;
    }
}
