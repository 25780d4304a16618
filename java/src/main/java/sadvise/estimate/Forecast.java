package sadvise.estimate;

/**
 * What was expected of a run when it was submitted.
 *
 * @param largest the most that similar runs had needed
 * @param cut what it would have been advised down to, or 0
 */
record Forecast(double largest, double cut) {
    static final Forecast NONE = new Forecast(0, 0);
}
