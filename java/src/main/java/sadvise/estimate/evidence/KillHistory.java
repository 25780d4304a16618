package sadvise.estimate.evidence;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import sadvise.estimate.Resource;
import sadvise.estimate.similar.RequestedSize;
import sadvise.estimate.similar.TrackedRun;

/** A family's latest death at each limit, and what has happened since. */
public final class KillHistory {
    private static final int KEPT = 8;

    private static final double SAME = RequestedSize.SAME;

    /** A request this many times below a fatal one is for other work. */
    private static final double REACH = 8;

    private static final int SURVIVORS_PER_DEATH = 3;
    private static final Duration REMEMBERED = Duration.ofDays(30);

    /** Without names, a lone death bears only on what is submitted soon after it. */
    private static final Duration REMEMBERED_WITHOUT_NAMES = Duration.ofDays(1);

    private static final int DEATHS_THAT_ARE_A_HABIT = 3;

    private static final class Death {
        TrackedRun entry;
        int count = 1;
        int repeats;

        /** When the first death of the latest round was known. */
        long roundEnded;

        /** Runs that were already in the queue with it, and then completed within the same limit. */
        int survivors;

        /** The least request under which a run submitted later is known to get by. */
        double clearedAt = Double.POSITIVE_INFINITY;

        Death(TrackedRun entry) {
            this.entry = entry;
            roundEnded = entry.ended();
        }
    }

    private final Resource resource;
    private final List<Death> deaths = new ArrayList<>(0);

    KillHistory(Resource resource) {
        this.resource = resource;
    }

    void add(TrackedRun entry) {
        if (resource.killed(entry.run) && entry.reading(resource).telling()) {
            addDeath(entry);
        } else if (entry.succeeded()) {
            deaths.forEach(death -> addSuccess(death, entry));
        }
    }

    void remove(TrackedRun entry) {
        deaths.removeIf(death -> death.entry == entry);
    }

    /** The highest death at this request or above that later successes have not answered. */
    public @Nullable LimitKill unanswered(RequestedSize ask) {
        Death worst = null;
        for (Death death : deaths) {
            if (bearsOn(ask, death) && stands(ask, death) && (worst == null || limit(death) > limit(worst))) {
                worst = death;
            }
        }
        return worst == null ? null : new LimitKill(worst.entry.run, limit(worst), worst.repeats);
    }

    private boolean bearsOn(RequestedSize ask, Death death) {
        double asked = ask.amount(resource);
        double reach = ask.isNamed() ? REACH : SAME;
        Duration remembered =
                ask.isNamed() || death.count >= DEATHS_THAT_ARE_A_HABIT ? REMEMBERED : REMEMBERED_WITHOUT_NAMES;
        return asked <= limit(death) * SAME
                && limit(death) <= asked * reach
                && !isMuchSmaller(ask, death.entry.ask)
                && ((resource == Resource.MEMORY && ask.isNamed())
                        || ask.at() - death.entry.ended() < remembered.toSeconds());
    }

    /** One death among many siblings that got by is about that run, and bears only on it or on the whole array. */
    private boolean stands(RequestedSize ask, Death death) {
        return death.clearedAt > ask.amount(resource)
                && (ask.tasks() > 1
                        || ask.isRepeatOf(death.entry.ask)
                        || death.survivors <= SURVIVORS_PER_DEATH * death.count);
    }

    private void addSuccess(Death death, TrackedRun entry) {
        double asked = entry.ask.amount(resource);
        if (isMuchSmaller(entry.ask, death.entry.ask) || (!entry.ask.isNamed() && asked != limit(death))) {
            return;
        }
        if (entry.ask.at() >= death.entry.ended()) {
            // A measured success speaks for itself, under any request.
            death.clearedAt = Math.min(death.clearedAt, entry.reading(resource).telling() ? 0 : asked);
        } else if (asked <= limit(death) * SAME) {
            death.survivors++;
        }
    }

    private void addDeath(TrackedRun entry) {
        Death added = new Death(entry);
        for (Death death : deaths) {
            if (limit(death) == limit(added) && death.clearedAt > limit(death)) {
                boolean again = entry.ask.at() >= death.roundEnded;
                added.count += death.count;
                added.survivors = death.survivors;
                added.repeats = death.repeats + (again ? 1 : 0);
                added.roundEnded = again ? entry.ended() : death.roundEnded;
            }
        }
        deaths.removeIf(death -> limit(death) == limit(added));
        deaths.add(added);
        if (deaths.size() > KEPT) {
            deaths.remove(0);
        }
    }

    private double limit(Death death) {
        return death.entry.reading(resource).amount();
    }

    /** A job on less than half the input says nothing of one that died, nor the reverse. */
    private static boolean isMuchSmaller(RequestedSize ask, RequestedSize dead) {
        return ask.knowsInputs() && dead.inputs() >= InputTrend.SMALLEST_MIB && 2 * ask.inputs() < dead.inputs();
    }
}
