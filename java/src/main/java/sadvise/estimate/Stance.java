package sadvise.estimate;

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
record Stance(double margin, double deepest, double killCost, double mostRisk, int fewestRuns, double cpuHeadroom) {
    private static final Stance LOW = new Stance(1.2, 0.05, 0.8, 0.35, 1, 1.25);
    private static final Stance NORMAL = new Stance(1.25, 0.1, 1.3, 0.25, 1, 1.5);
    private static final Stance HIGH = new Stance(1.5, 0.14, 4, 0.06, 3, 1.75);
    private static final Stance HIGHEST = new Stance(2, 0.22, 10, 0.03, 5, 2);

    static Stance of(Caution caution) {
        return switch (caution) {
            case LOW -> LOW;
            case NORMAL -> NORMAL;
            case HIGH -> HIGH;
            case HIGHEST -> HIGHEST;
        };
    }

    /** The same, with the most cautious margin. */
    Stance unproven() {
        return new Stance(HIGHEST.margin, deepest, killCost, mostRisk, fewestRuns, cpuHeadroom);
    }
}
