package sadvise.estimate;

/** How often something has happened lately. Each new case fades the older ones. */
final class Surprises {
    private final double fading;
    private double happened;
    private double cases;

    Surprises(double fading) {
        this.fading = fading;
    }

    void add(boolean surprise, double weight) {
        double kept = 1 - fading * weight;
        happened = happened * kept + (surprise ? weight : 0);
        cases = cases * kept + weight;
    }

    /** The rate, drawn toward a prior that counts for some cases. */
    double rate(double prior, double priorCases) {
        return (happened + prior * priorCases) / (cases + priorCases);
    }
}
