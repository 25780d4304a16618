package sadvise.analysis.replay;

import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import sadvise.estimate.Resource;
import sadvise.history.ResourceAmounts;
import sadvise.history.Run;

/**
 * What following advice on one resource would have done to one run. Waste is memory held but unused, in GiB-hours, or
 * time reserved but unused, in CPU-hours.
 *
 * @param asked the user's own request
 * @param needed what it used, and no more than it asked for
 * @param given what advice made of the request
 * @param died whether it died at the user's own limit
 * @param weight the waste for each unit that is not needed
 */
public record ReplayOutcome(double asked, double needed, double given, boolean died, double weight) {
    private static final double SECONDS_PER_HOUR = 3600;
    private static final double MIB_PER_GIB = 1024;
    private static final double CLEAR_CUT = 0.9;
    private static final double CLEAR_RAISE = 1.2;

    /** Null when the run has not ended, or the log lacks its request or its use. */
    public static @Nullable ReplayOutcome of(Run run, Resource resource, ResourceAmounts advised) {
        double asked = resource.asked(run);
        double needed = Math.min(asked, resource.needed(run));
        boolean measured = resource == Resource.TIME ? run.elapsed() != null && run.start() != null : needed > 0;
        if (asked == 0 || !measured || !run.state().hasEnded()) {
            return null;
        }
        Duration elapsed = Objects.requireNonNullElse(run.elapsed(), Duration.ZERO);
        double weight = resource == Resource.TIME
                ? Math.max(1, run.allocation().cpus())
                : Math.max(1, run.allocation().nodes()) * (elapsed.toSeconds() / MIB_PER_GIB);
        return new ReplayOutcome(
                asked,
                needed,
                resource.of(advised) > 0 ? resource.of(advised) : asked,
                resource.killed(run),
                weight / SECONDS_PER_HOUR);
    }

    /** This one run as totals. A killed attempt is all waste, and the job then runs again as first asked. */
    ReplayTotals totals() {
        boolean killed = given < needed;
        boolean cut = given <= CLEAR_CUT * asked || killed;
        boolean warned = died && given >= CLEAR_RAISE * asked;
        double before = (asked - needed) * weight;
        double after = killed ? before + given * weight : died ? before : (given - needed) * weight;
        return new ReplayTotals(
                1, before, after, count(cut), count(killed), count(given > asked), count(died), count(warned));
    }

    private static long count(boolean happened) {
        return happened ? 1 : 0;
    }
}
