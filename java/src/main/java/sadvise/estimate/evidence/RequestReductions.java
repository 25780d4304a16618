package sadvise.estimate.evidence;

import java.util.List;
import sadvise.estimate.Resource;
import sadvise.estimate.similar.RequestedSize;
import sadvise.estimate.similar.TrackedRun;

/**
 * How a family's request has come down to the one now made. Cuts take it into account, so that a request is not lowered again and again.
 *
 * @param steps how many times in a row it has been lowered
 * @param from the request before the last of them
 * @param runsSince how many runs have ended under the present request
 */
public record RequestReductions(int steps, double from, int runsSince) {
    static final RequestReductions NONE = new RequestReductions(0, 0, 0);

    private static final int MOST_STEPS = 3;
    private static final int RUNS_TO_SETTLE = 3;

    public static RequestReductions of(FamilyHistory family, Resource resource, RequestedSize request) {
        List<TrackedRun> recent = family.recent();
        double level = request.amount(resource);
        int steps = 0;
        int runsSince = 0;
        double from = 0;
        for (int i = recent.size() - 1; i >= 0 && request.isNamed(); i--) {
            double earlier = recent.get(i).request().amount(resource);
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
    public boolean isRecent() {
        return steps > 0 && runsSince < RUNS_TO_SETTLE;
    }

    public boolean isAtLimit() {
        return steps >= MOST_STEPS;
    }
}
