package sadvise.estimate.evidence;

import java.util.Map;
import sadvise.job.Caution;

/**
 * What was expected of a run when it was submitted.
 *
 * @param largest the most that similar runs had needed
 * @param cuts what it would have been advised down to, at each caution that gave a cut
 */
public record Forecast(double largest, Map<Caution, Double> cuts) {}
