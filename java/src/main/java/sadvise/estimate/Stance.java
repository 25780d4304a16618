package sadvise.estimate;

import sadvise.job.Caution;

/**
 * What a level of caution means in numbers.
 *
 * @param margin the least factor between the largest need seen and a cut
 * @param killCost what a killed job costs, where a request that is saved in full is 1
 * @param fewestRuns the runs that a cut needs
 * @param cpuHeadroom the factor between the busiest run and a cut of CPUs
 */
record Stance(double margin, double killCost, int fewestRuns, double cpuHeadroom) {
    private static final Stance LOW = new Stance(1.2, 4, 2, 1.25);
    private static final Stance NORMAL = new Stance(1.25, 8, 2, 1.5);
    private static final Stance HIGH = new Stance(1.5, 16, 3, 1.75);
    private static final Stance HIGHEST = new Stance(2, 32, 5, 2);

    static Stance of(Caution caution) {
        return switch (caution) {
            case LOW -> LOW;
            case NORMAL -> NORMAL;
            case HIGH -> HIGH;
            case HIGHEST -> HIGHEST;
        };
    }
}
