package sadvise.estimate.evidence;

/** How often something has happened lately, drawn toward a prior. Each new case fades the older ones. */
final class DecayingRate {
    private final double prior;
    private final double priorCases;
    private final double fading;
    private double happened;
    private double cases;

    DecayingRate(double prior, double priorCases, double fading) {
        this.prior = prior;
        this.priorCases = priorCases;
        this.fading = fading;
    }

    void add(boolean happens, double weight) {
        double kept = 1 - fading * weight;
        happened = happened * kept + (happens ? weight : 0);
        cases = cases * kept + weight;
    }

    /** The rate as a multiple of the prior: 1 before any case. */
    double overPrior() {
        return (happened / prior + priorCases) / (cases + priorCases);
    }
}
