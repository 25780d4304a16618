package sadvise.estimate;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A family's latest deaths at one limit, and whether a run has succeeded since. */
final class Kills {
    private static final int KEPT = 8;
    private static final long MEMORY_SECONDS = Duration.ofDays(60).toSeconds();

    /** Limits within this factor are the same one, rounded. */
    private static final double SAME = 1.02;

    private static final class Death {
        final Entry entry;
        int repeats;

        /** The least request under which a later run is known to get by. */
        double clearedAt = Double.POSITIVE_INFINITY;

        Death(Entry entry) {
            this.entry = entry;
        }
    }

    private final Resource resource;
    private final List<Death> deaths = new ArrayList<>(0);

    Kills(Resource resource) {
        this.resource = resource;
    }

    void add(Entry entry) {
        if (resource.killed(entry.run) && entry.reading(resource).telling()) {
            addDeath(entry);
        } else if (entry.succeeded()) {
            Reading reading = entry.reading(resource);
            for (Death death : deaths) {
                if (entry.ask.at() >= death.entry.ended() && !isMuchSmaller(entry.ask, death.entry.ask)) {
                    death.clearedAt = Math.min(death.clearedAt, reading.telling() ? 0 : entry.ask.amount(resource));
                }
            }
        }
    }

    void remove(Entry entry) {
        deaths.removeIf(death -> death.entry == entry);
    }

    /** The highest death at this request or above that no later success has answered. */
    @Nullable
    Kill unanswered(Ask ask) {
        Death worst = null;
        for (Death death : deaths) {
            if (ask.amount(resource) <= limit(death) * SAME
                    && death.clearedAt > ask.amount(resource)
                    && ask.at() - death.entry.ended() < MEMORY_SECONDS
                    && !isMuchSmaller(ask, death.entry.ask)
                    && (ask.amount(resource) * SAME >= limit(death)
                            || !ask.name().isEmpty())
                    && (worst == null || limit(death) >= limit(worst))) {
                worst = death;
            }
        }
        return worst == null ? null : new Kill(worst.entry.run, limit(worst), worst.repeats);
    }

    private void addDeath(Entry entry) {
        Death added = new Death(entry);
        for (Death death : deaths) {
            if (limit(death) == limit(added) && death.clearedAt > 0) {
                added.repeats =
                        Math.max(added.repeats, death.repeats + (entry.ask.at() >= death.entry.ended() ? 1 : 0));
            }
        }
        deaths.add(added);
        if (deaths.size() > KEPT) {
            deaths.remove(0);
        }
    }

    private double limit(Death death) {
        return death.entry.reading(resource).amount();
    }

    /** A job on less than half the input says nothing of one that died, nor the reverse. */
    private static boolean isMuchSmaller(Ask ask, Ask dead) {
        return ask.knowsInputs() && dead.inputs() >= InputTrend.SMALLEST_MIB && 2 * ask.inputs() < dead.inputs();
    }
}
