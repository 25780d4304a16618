package sadvise.policy;

/** An amount of one measure. */
public record MeasuredAmount(LimitMeasure measure, long amount) {
    public String describe() {
        return measure.describe(amount);
    }

    boolean covers(MeasuredAmount other) {
        return measure == other.measure && amount >= other.amount;
    }
}
