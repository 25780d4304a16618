package sadvise.estimate.evidence;

/**
 * Whether the cuts that a family's latest runs were advised, or would have been, held.
 *
 * @param misses a bit for each cut tried, the latest lowest, which is set if the cut was too small
 */
public record TrackRecord(int misses, int tried) {
    static final TrackRecord NONE = new TrackRecord(0, 0);

    private static final int LENGTH = 20;
    private static final int MISSES_THAT_SILENCE = 3;
    private static final double WORST_SHARE_HELD = 0.8;

    TrackRecord plus(boolean missed) {
        return new TrackRecord((misses << 1 | (missed ? 1 : 0)) & ((1 << LENGTH) - 1), Math.min(tried + 1, LENGTH));
    }

    public int held() {
        return tried - Integer.bitCount(misses);
    }

    public boolean isBad() {
        return tried - held() >= MISSES_THAT_SILENCE && held() < WORST_SHARE_HELD * tried;
    }
}
