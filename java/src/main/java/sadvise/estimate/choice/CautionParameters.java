package sadvise.estimate.choice;

import sadvise.job.Caution;

/**
 * What a level of caution means in numbers.
 *
 * @param margin the least factor between the largest need seen and a cut
 * @param deepest the smallest share of the request that one cut goes down to
 * @param killCost what a killed job costs, where a request that is saved in full is 1
 * @param mostRisk the risk that no saving is worth
 * @param fewestRuns the runs that a cut needs
 * @param cpuHeadroom the factor between the busiest run and a cut of CPUs
 */
public record CautionParameters(
        double margin, double deepest, double killCost, double mostRisk, int fewestRuns, double cpuHeadroom) {
    private static final CautionParameters LOW = new CautionParameters(1.2, 0.05, 0.6, 0.12, 1, 1.25);
    private static final CautionParameters NORMAL = new CautionParameters(1.25, 0.1, 1, 0.05, 1, 1.5);
    private static final CautionParameters HIGH = new CautionParameters(1.5, 0.14, 3, 0.03, 3, 1.75);
    private static final CautionParameters HIGHEST = new CautionParameters(2, 0.22, 8, 0.015, 5, 2);

    /** How many times the usual risk a guarded cut may take. */
    private static final double GUARDED_RISK = 4;

    public static CautionParameters of(Caution caution) {
        return switch (caution) {
            case LOW -> LOW;
            case NORMAL -> NORMAL;
            case HIGH -> HIGH;
            case HIGHEST -> HIGHEST;
        };
    }

    /** The next level toward normal, which bounds this level's advice. */
    static Caution towardNormal(Caution caution) {
        return caution == Caution.HIGHEST ? Caution.HIGH : Caution.NORMAL;
    }

    /** The same for a cut that is restored if it proves too low. That delays other jobs, so it still has a cost. */
    CautionParameters guarded() {
        return new CautionParameters(
                margin, deepest, killCost / GUARDED_RISK, mostRisk * GUARDED_RISK, fewestRuns, cpuHeadroom);
    }

    /** The same with the most cautious margin, for advice that has no track record. */
    CautionParameters withLargestMargin() {
        return new CautionParameters(HIGHEST.margin, deepest, killCost, mostRisk, fewestRuns, cpuHeadroom);
    }
}
