package sadvise.analysis.history;

import java.time.Duration;
import java.util.Collection;
import org.jspecify.annotations.Nullable;
import sadvise.analysis.replay.ReplayOutcome;
import sadvise.estimate.Resource;
import sadvise.history.ResourceAmounts;
import sadvise.history.Run;

/** What some runs asked for and used. Each measure counts only the ended runs for which accounting has both figures. */
public record UsageTotals(
        long runs,
        long memoryKills,
        long timeouts,
        double cpuHours,
        double gpuHours,
        Hours cpu,
        Hours memory,
        Hours time) {
    public static final UsageTotals NONE = new UsageTotals(0, 0, 0, 0, 0, Hours.NONE, Hours.NONE, Hours.NONE);
    private static final double SECONDS_PER_HOUR = 3600;

    /** An amount asked for, and the part of it that was used. */
    public record Hours(double asked, double used) {
        static final Hours NONE = new Hours(0, 0);

        public boolean isKnown() {
            return asked > 0;
        }

        /** The amount not used, or null when unknown. */
        public @Nullable Double unused() {
            return isKnown() ? asked - used : null;
        }

        /** The share used, from 0 to 1, or null when unknown. */
        public @Nullable Double efficiency() {
            return isKnown() ? used / asked : null;
        }

        Hours plus(Hours other) {
            return new Hours(asked + other.asked, used + other.used);
        }
    }

    public static UsageTotals of(Collection<Run> runs) {
        return runs.stream().map(UsageTotals::of).reduce(NONE, UsageTotals::plus);
    }

    public static UsageTotals of(Run run) {

        Duration busy = run.usage().cpuTime();
        double hours = seconds(run) / SECONDS_PER_HOUR;
        double held = run.allocation().cpus() * hours;
        return new UsageTotals(
                1,
                Resource.MEMORY.killed(run) ? 1 : 0,
                Resource.TIME.killed(run) ? 1 : 0,
                held,
                run.allocation().gpus() * hours,
                busy == null || !run.state().hasEnded()
                        ? Hours.NONE
                        : new Hours(held, Math.min(held, busy.toMillis() / 1000.0 / SECONDS_PER_HOUR)),
                hours(run, Resource.MEMORY),
                hours(run, Resource.TIME));
    }

    public UsageTotals plus(UsageTotals other) {
        return new UsageTotals(
                runs + other.runs,
                memoryKills + other.memoryKills,
                timeouts + other.timeouts,
                cpuHours + other.cpuHours,
                gpuHours + other.gpuHours,
                cpu.plus(other.cpu),
                memory.plus(other.memory),
                time.plus(other.time));
    }

    public long kills() {
        return memoryKills + timeouts;
    }

    /**
     * The share, from 0 to 1, of a whole's waste that these runs are. Each measure's waste is taken as a part of all that
     * the whole asked for in that measure, which lets the three be added, and keeps one that is well used from counting.
     */
    public double shareOf(UsageTotals whole) {
        double share = 0;
        for (Measure measure : Measure.values()) {
            share += shareOf(whole, measure);
        }
        return share;
    }

    /** The part of {@link #shareOf(UsageTotals)} that one measure makes up. */
    public double shareOf(UsageTotals whole, Measure measure) {
        double all = 0;
        for (Measure each : Measure.values()) {
            all += whole.weight(whole, each);
        }
        return all == 0 ? 0 : weight(whole, measure) / all;
    }

    private double weight(UsageTotals whole, Measure measure) {
        Double unused = measure.of(this).unused();
        return unused == null ? 0 : unused / measure.of(whole).asked();
    }

    static double seconds(Run run) {
        return run.elapsed() == null ? 0 : (double) run.elapsed().toSeconds();
    }

    private static Hours hours(Run run, Resource resource) {
        ReplayOutcome outcome = ReplayOutcome.of(run, resource, ResourceAmounts.NONE);
        return outcome == null
                ? Hours.NONE
                : new Hours(outcome.asked() * outcome.weight(), outcome.needed() * outcome.weight());
    }
}
