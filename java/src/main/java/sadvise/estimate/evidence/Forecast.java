package sadvise.estimate.evidence;

/**
 * What was expected of a run when it was submitted.
 *
 * @param largest the most that similar runs had needed
 * @param cut what it would have been advised down to, or 0
 */
public record Forecast(double largest, double cut) {
    public static final Forecast NONE = new Forecast(0, 0);
}
