package sadvise.estimate.evidence;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import sadvise.estimate.Resource;
import sadvise.estimate.choice.CautionParameters;
import sadvise.history.Run;
import sadvise.history.RunState;
import sadvise.job.Caution;

/**
 * How busy the latest successful runs kept their CPUs. The figures are means over each run.
 *
 * @param runs newest first
 * @param busiest the most CPUs that one of them kept busy
 * @param typical their mean
 * @param longest the longest of them
 */
public record CpuUse(List<Run> runs, double busiest, double typical, Duration longest) {
    /** No more busy CPUs than this is one core at work. */
    public static final double ONE_CORE = 1.1;

    private static final int FEWEST_RUNS = 3;
    private static final int MOST_RUNS = 20;

    /** Shorter runs are mostly start-up. */
    public static final long SHORTEST_SECONDS = 5;

    /** From the runs that had at least this many CPUs; null when they are too few. */
    public static @Nullable CpuUse of(List<Run> newestFirst, int cpus, Caution caution) {
        List<Run> runs = new ArrayList<>();
        double busiest = 0;
        double sum = 0;
        long longest = 0;
        for (Run run : newestFirst) {
            Double busy = run.busyCpus();
            long seconds = (long) Resource.TIME.needed(run);
            if (busy != null
                    && run.state() == RunState.COMPLETED
                    && seconds >= SHORTEST_SECONDS
                    && run.allocation().cpus() >= cpus
                    && runs.size() < MOST_RUNS) {
                runs.add(run);
                busiest = Math.max(busiest, busy);
                sum += busy;
                longest = Math.max(longest, seconds);
            }
        }
        return runs.size() < Math.max(FEWEST_RUNS, CautionParameters.of(caution).fewestRuns())
                ? null
                : new CpuUse(runs, busiest, sum / runs.size(), Duration.ofSeconds(longest));
    }

    public boolean isOneCore() {
        return busiest <= ONE_CORE;
    }

    /** The CPUs that leave room for the busier phases that a mean hides. */
    public int cpusNeeded(Caution caution) {
        return isOneCore()
                ? 1
                : (int) Math.ceil(busiest * CautionParameters.of(caution).cpuHeadroom());
    }

    /** The most that a run can lengthen on fewer CPUs: as if it had used either one of them or all. */
    public static double slowdown(double busy, int had, int gets) {
        if (gets >= had || busy <= 1) {
            return 1;
        }
        double parallelShare = Math.min(1, (busy - 1) / (had - 1));
        return 1 + parallelShare * (had / (double) gets - 1);
    }
}
