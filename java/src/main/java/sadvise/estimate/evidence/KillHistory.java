package sadvise.estimate.evidence;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import sadvise.estimate.Resource;
import sadvise.estimate.similar.RequestedSize;
import sadvise.estimate.similar.TrackedRun;
import sadvise.history.RunState;

/** A family's latest kill at each limit, and what has happened since. */
final class KillHistory {
    private static final int KEPT = 8;

    private static final double SAME = RequestedSize.SAME;

    /** A request this many times below a fatal one is for other work. */
    private static final double LARGEST_RATIO = 8;

    private static final double FAR_LONGER = 2;
    private static final int SUCCESSES_PER_KILL = 3;
    private static final Duration REMEMBERED = Duration.ofDays(30);

    /** Without names, a lone kill matters only for what is submitted soon after it. */
    private static final Duration REMEMBERED_WITHOUT_NAMES = Duration.ofDays(1);

    private static final int KILLS_TO_REMEMBER = 3;

    private static final class Kill {
        TrackedRun tracked;
        int count = 1;
        int repeats;

        /** When the first kill of the latest round was known. */
        long roundEnded;

        /** Runs that were already in the queue with it, and then completed within the same limit. */
        int successes;

        /** The least request under which a run submitted later is known to get past it. */
        double clearedAt = Double.POSITIVE_INFINITY;

        Kill(TrackedRun tracked) {
            this.tracked = tracked;
            roundEnded = tracked.ended();
        }
    }

    private final Resource resource;
    private final List<Kill> kills = new ArrayList<>(0);

    KillHistory(Resource resource) {
        this.resource = resource;
    }

    void add(TrackedRun tracked) {
        if (resource.killed(tracked.run()) && tracked.measurement(resource).measured()) {
            addKill(tracked);
        } else if (tracked.succeeded()) {
            kills.forEach(kill -> addSuccess(kill, tracked));
        } else if (resource == Resource.MEMORY && tracked.run().state() == RunState.TIMEOUT) {
            kills.forEach(kill -> addTimeout(kill, tracked));
        }
    }

    void remove(TrackedRun tracked) {
        kills.removeIf(kill -> kill.tracked == tracked);
    }

    /** The highest kill at this request or above that later successes have not resolved. */
    @Nullable
    LimitKill unresolved(RequestedSize request) {
        Kill worst = null;
        for (Kill kill : kills) {
            if (isRelevant(request, kill)
                    && isUnresolved(request, kill)
                    && (worst == null || limit(kill) > limit(worst))) {
                worst = kill;
            }
        }
        return worst == null ? null : new LimitKill(worst.tracked.run(), limit(worst), worst.repeats);
    }

    /** No success resolves such a kill, since the samples miss that run's peak too. */
    double highestUnsampled(RequestedSize request) {
        double highest = 0;
        for (Kill kill : kills) {
            if (resource == Resource.MEMORY
                    && request.isNamed()
                    && RunValidity.diedBetweenSamples(kill.tracked.run())
                    && !isMuchSmaller(request, kill.tracked.request())) {
                highest = Math.max(highest, limit(kill));
            }
        }
        return highest;
    }

    private boolean isRelevant(RequestedSize request, Kill kill) {
        double asked = request.amount(resource);
        double reach = request.isNamed() ? LARGEST_RATIO : SAME;
        Duration remembered =
                request.isNamed() || kill.count >= KILLS_TO_REMEMBER ? REMEMBERED : REMEMBERED_WITHOUT_NAMES;
        return asked <= limit(kill) * SAME
                && limit(kill) <= asked * reach
                && !isMuchSmaller(request, kill.tracked.request())
                && ((resource == Resource.MEMORY && request.isNamed())
                        || request.at() - kill.tracked.ended() < remembered.toSeconds());
    }

    /** One kill among many similar runs that completed is about that run, and matters only for it or on the whole array. */
    private boolean isUnresolved(RequestedSize request, Kill kill) {
        return kill.clearedAt > request.amount(resource)
                && (request.tasks() > 1
                        || request.isRepeatOf(kill.tracked.request())
                        || kill.successes <= SUCCESSES_PER_KILL * kill.count);
    }

    private void addSuccess(Kill kill, TrackedRun tracked) {
        double asked = tracked.request().amount(resource);
        if (isMuchSmaller(tracked.request(), kill.tracked.request())
                || (!tracked.request().isNamed() && asked != limit(kill))) {
            return;
        }
        if (tracked.request().at() >= kill.tracked.ended()) {
            // A measured success resolves the kill for every request.
            kill.clearedAt =
                    Math.min(kill.clearedAt, tracked.measurement(resource).measured() ? 0 : asked);
        } else if (asked <= limit(kill) * SAME) {
            kill.successes++;
        }
    }

    /** A later run that went on far longer than the killed one, and only ran out of time, had enough memory. */
    private void addTimeout(Kill kill, TrackedRun tracked) {
        RequestedSize request = tracked.request();
        if (request.isNamed()
                && request.amount(resource) > 0
                && request.at() >= kill.tracked.ended()
                && !isMuchSmaller(request, kill.tracked.request())
                && Resource.TIME.needed(tracked.run()) > FAR_LONGER * Resource.TIME.needed(kill.tracked.run())) {
            kill.clearedAt = Math.min(kill.clearedAt, request.amount(resource));
        }
    }

    private void addKill(TrackedRun tracked) {
        Kill added = new Kill(tracked);
        for (Kill kill : kills) {
            if (limit(kill) == limit(added) && kill.clearedAt > limit(kill)) {
                boolean again = tracked.request().at() >= kill.roundEnded;
                added.count += kill.count;
                added.successes = kill.successes;
                added.repeats = kill.repeats + (again ? 1 : 0);
                added.roundEnded = again ? tracked.ended() : kill.roundEnded;
            }
        }
        kills.removeIf(kill -> limit(kill) == limit(added));
        kills.add(added);
        if (kills.size() > KEPT) {
            kills.remove(0);
        }
    }

    private double limit(Kill kill) {
        return kill.tracked.measurement(resource).amount();
    }

    /** A job on less than half the input says nothing of one that died, nor the reverse. */
    private static boolean isMuchSmaller(RequestedSize request, RequestedSize killed) {
        return request.knowsInputs()
                && killed.inputs() >= InputTrend.SMALLEST_MIB
                && 2 * request.inputs() < killed.inputs();
    }
}
