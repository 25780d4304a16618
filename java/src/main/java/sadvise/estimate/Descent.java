package sadvise.estimate;

import java.util.List;

/**
 * How a family's request has come down to the one now made. Going by it lets a request settle instead of creeping.
 *
 * @param steps how many times in a row it has been lowered
 * @param from the request before the last of them
 * @param runsSince how many runs have ended under the present request
 */
record Descent(int steps, double from, int runsSince) {
    static final Descent NONE = new Descent(0, 0, 0);

    private static final int MOST_STEPS = 3;
    private static final int RUNS_TO_SETTLE = 3;

    static Descent of(Family family, Resource resource, Ask ask) {
        List<Entry> recent = family.recent();
        double level = ask.amount(resource);
        int steps = 0;
        int runsSince = 0;
        double from = 0;
        for (int i = recent.size() - 1; i >= 0 && ask.isNamed(); i--) {
            double earlier = recent.get(i).ask.amount(resource);
            if (earlier > level * Ask.SAME) {
                from = steps++ == 0 ? earlier : from;
                level = earlier;
            } else if (earlier * Ask.SAME < level) {
                break;
            } else if (steps == 0) {
                runsSince++;
            }
        }
        return steps == 0 ? NONE : new Descent(steps, from, runsSince);
    }

    /** Whether it was lowered too lately to be judged on runs of its own. */
    boolean isFresh() {
        return steps > 0 && runsSince < RUNS_TO_SETTLE;
    }

    boolean isDone() {
        return steps >= MOST_STEPS;
    }
}
