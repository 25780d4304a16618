package sadvise.estimate;

/** How predictable one user's jobs are in one resource, over all of their families. */
final class Habits {
    /** What a further run of one burst counts for. */
    private static final double REPEAT_WEIGHT = 0.1;

    private static final double GOOD_USE = 0.3;

    final Surprises surprises = new Surprises(0.03);
    final Surprises goodUse = new Surprises(0.01);

    private long lastJudged = Long.MIN_VALUE / 2;

    void noteUse(double share) {
        goodUse.add(share > GOOD_USE, 1);
    }

    /** Counts a forecast's outcome, and gives the weight that it had. */
    double judge(long submitted, boolean surprise) {
        double weight = Math.abs(submitted - lastJudged) > Batch.SPAN_SECONDS ? 1 : REPEAT_WEIGHT;
        lastJudged = submitted;
        surprises.add(surprise, weight);
        return weight;
    }
}
