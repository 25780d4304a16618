package sadvise.estimate.evidence;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import sadvise.cluster.EffectiveRequest;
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
    public static @Nullable CpuUse of(List<Run> newestFirst, int cpus, int fewestRuns) {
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
        return runs.size() < Math.max(FEWEST_RUNS, fewestRuns)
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

    /** Whether the runs held several nodes, and worked on one, or on one core of each. */
    public boolean leavesNodesIdle(EffectiveRequest effective) {
        return ranOnOneNode(effective) || ranOnOneCoreOfEach(effective);
    }

    public boolean ranOnOneNode(EffectiveRequest effective) {
        return effective.nodes() > 1
                && busiest <= ONE_CORE * effective.cpusPerNode()
                && runs.stream()
                        .allMatch(run -> run.allocation().nodes() > 1
                                && Objects.equals(run.usage().workingNodes(), 1));
    }

    private boolean ranOnOneCoreOfEach(EffectiveRequest effective) {
        return effective.nodes() > 1
                && effective.gpus() == 0
                && effective.cpusPerNode() > 2
                && effective.cpus() == effective.tasks()
                && busiest <= ONE_CORE * effective.nodes()
                && typical >= effective.nodes() / 2.0
                && runs.stream()
                        .allMatch(run -> run.allocation().nodes() == effective.nodes()
                                && !Objects.equals(run.usage().workingNodes(), 1));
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
