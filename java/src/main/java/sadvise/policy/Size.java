package sadvise.policy;

/** An amount of one measure. */
public record Size(Measure measure, long amount) {
    public String describe() {
        return measure.describe(amount);
    }
}
