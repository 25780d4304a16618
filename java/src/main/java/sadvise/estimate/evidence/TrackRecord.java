package sadvise.estimate.evidence;

/** Whether the cuts that a family's latest runs were advised, or would have been, held. */
public record TrackRecord(int held, int tried) {
    static final int LENGTH = 20;

    private static final int MISSES_THAT_SILENCE = 3;
    private static final double WORST_SHARE_HELD = 0.8;

    /** Reads the lowest bits of a history in which a set bit is a miss. */
    static TrackRecord of(int misses, int tried) {
        int count = Math.min(tried, LENGTH);
        return new TrackRecord(count - Integer.bitCount(misses & ((1 << count) - 1)), count);
    }

    /** The rate of misses, as a multiple of the one in ten that is assumed without a record. */
    public double missesOverPrior() {
        return (10.0 * (tried - held) + 2) / (tried + 2);
    }

    public boolean isBad() {
        return tried - held >= MISSES_THAT_SILENCE && held < WORST_SHARE_HELD * tried;
    }
}
