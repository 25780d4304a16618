package sadvise.watch;

import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** An unbroken series of samples in which something was idle. */
final class IdleSpell {
    /** What one sample says. Only {@code BUSY} withdraws a warning, and only {@code IDLE} leads to one. */
    enum Activity {
        BUSY,
        IDLE,
        UNKNOWN
    }

    private Activity latest = Activity.UNKNOWN;
    private @Nullable JobReading first;
    private int samples;

    void add(Activity activity, JobReading reading) {
        if (activity != Activity.IDLE) {
            reset();
        } else {
            first = first == null ? reading : first;
            samples++;
        }
        latest = activity;
    }

    void reset() {
        latest = Activity.UNKNOWN;
        first = null;
        samples = 0;
    }

    /** The next stage needs samples of its own. */
    void restartCount() {
        samples = 0;
    }

    boolean is(Activity activity) {
        return latest == activity;
    }

    @Nullable
    JobReading first() {
        return first;
    }

    Duration length(Instant now) {
        return first == null ? Duration.ZERO : Duration.between(first.at(), now);
    }

    boolean hasLasted(Duration time, int leastSamples, Instant now) {
        return samples >= leastSamples && length(now).compareTo(time) >= 0;
    }
}
