package sadvise.estimate.choice;

import java.util.function.Supplier;

/**
 * A value that a request could be cut to, whatever its risk.
 *
 * @param features gives the value of each {@link RiskFeature}, until the history next changes
 */
public record CandidateCut(double amount, Supplier<float[]> features) {}
