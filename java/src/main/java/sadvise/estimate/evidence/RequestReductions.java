package sadvise.estimate.evidence;

import java.util.List;
import sadvise.estimate.Resource;
import sadvise.estimate.similar.JobFamily;
import sadvise.estimate.similar.RequestedSize;
import sadvise.estimate.similar.TrackedRun;

/**
 * How a family's request has come down to the one now made. Going by it lets a request settle instead of creeping.
 *
 * @param steps how many times in a row it has been lowered
 * @param from the request before the last of them
 * @param runsSince how many runs have ended under the present request
 */
public record RequestReductions(int steps, double from, int runsSince) {
    static final RequestReductions NONE = new RequestReductions(0, 0, 0);

    private static final int MOST_STEPS = 3;
    private static final int RUNS_TO_SETTLE = 3;

    public static RequestReductions of(JobFamily family, Resource resource, RequestedSize ask) {
        List<TrackedRun> recent = family.recent();
        double level = ask.amount(resource);
        int steps = 0;
        int runsSince = 0;
        double from = 0;
        for (int i = recent.size() - 1; i >= 0 && ask.isNamed(); i--) {
            double earlier = recent.get(i).ask.amount(resource);
            if (earlier > level * RequestedSize.SAME) {
                from = steps++ == 0 ? earlier : from;
                level = earlier;
            } else if (earlier * RequestedSize.SAME < level) {
                break;
            } else if (steps == 0) {
                runsSince++;
            }
        }
        return steps == 0 ? NONE : new RequestReductions(steps, from, runsSince);
    }

    /** Whether it was lowered too lately to be judged on runs of its own. */
    public boolean isFresh() {
        return steps > 0 && runsSince < RUNS_TO_SETTLE;
    }

    public boolean isDone() {
        return steps >= MOST_STEPS;
    }
}
