package sadvise.rule.history;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import sadvise.cluster.EffectiveRequest;
import sadvise.cluster.MemoryPolicy;
import sadvise.estimate.Resource;
import sadvise.estimate.evidence.CpuScaling;
import sadvise.estimate.evidence.CpuUse;
import sadvise.history.Run;
import sadvise.job.Change;
import sadvise.job.MemoryRequest;
import sadvise.job.Request;
import sadvise.job.Rounding;
import sadvise.rule.JobOnCluster;

/**
 * One smaller count of CPUs, which every rule that speaks of CPUs suggests, with the memory and time that it needs.
 *
 * @param cpus for the whole job
 * @param slowdown the most that the job can lengthen
 * @param memory the value per CPU that keeps the job's memory, or null when memory is not tied to CPUs
 * @param knee where more CPUs stopped helping, if that is below the request
 */
record CpuPlan(
        int cpus,
        double slowdown,
        List<Change> changes,
        Change.@Nullable OfMemory memory,
        CpuScaling.@Nullable Point knee) {
    private static final int CPUS_PER_GPU = 4;
    private static final int FEWEST_FREED = 2;
    private static final int FEWEST_COUNTS = 3;
    private static final double TIME_MARGIN = 1.3;

    /** Runs on one count of CPUs that differ by more than this were different work. */
    private static final double STEADY = 1.5;

    /**
     * Null when the CPUs are used, or none could be given back.
     *
     * @param memory the MiB per node that the job is to have
     * @param memoryIsShort whether that is a raise
     */
    static @Nullable CpuPlan of(
            JobOnCluster jobOnCluster, List<Run> recent, @Nullable CpuUse use, double memory, boolean memoryIsShort) {
        EffectiveRequest effective = jobOnCluster.effective();
        if (effective.wholeNodes() || effective.cpus() <= FEWEST_FREED) {
            return null;
        }
        boolean tied = effective.memory() != null && effective.memory().kind() == MemoryRequest.Kind.PER_CPU;
        CpuScaling.Point knee = knee(recent, effective);
        boolean idle = use != null && isIdle(use, jobOnCluster);
        if ((!idle && knee == null) || (tied && memoryIsShort)) {
            return null;
        }
        int wanted = Math.min(
                use != null && idle ? use.cpusNeeded(jobOnCluster.ruleSettings().caution()) : effective.cpus(),
                knee == null ? effective.cpus() : knee.cpus());
        wanted = Math.max(wanted, Math.max(CPUS_PER_GPU * effective.gpus(), cpusForMemory(jobOnCluster, memory)));
        wanted = use == null ? wanted : withinALoweredLimit(wanted, use, effective, recent);
        List<Change> changes = new ArrayList<>(counts(jobOnCluster, wanted, knee != null));
        EffectiveRequest after = jobOnCluster.with(changes).effective();
        if (effective.cpus() - after.cpus() < FEWEST_FREED) {
            return null;
        }
        double slowdown = 1;
        double longest = 0;
        if (knee != null && after.cpus() >= knee.cpus() && knee.longest().toSeconds() > 0) {
            longest = (double) knee.longest().toSeconds();
            slowdown = Math.max(1, longest / shortestFrom(recent, knee));
        } else if (use != null) {
            slowdown = CpuUse.slowdown(use.busiest(), effective.cpus(), after.cpus());
            longest = Math.min((double) use.longest().toSeconds(), Resource.TIME.asked(effective)) * slowdown;
        }
        Change.OfMemory perCpu = null;
        if (tied) {
            perCpu = after.memoryAtLeast(Resource.memory(memory));
            changes.add(perCpu);
        } else if (after.nodes() < effective.nodes()) {
            // The work of the nodes given back would need their memory too.
            return null;
        }
        return fitTime(jobOnCluster, slowdown > 1 ? longest : 0, changes)
                ? new CpuPlan(after.cpus(), slowdown, List.copyOf(changes), perCpu, knee)
                : null;
    }

    /** Idle CPUs on several nodes are for {@link NodesIdle}, unless each task has some to spare. */
    static boolean isIdle(CpuUse use, JobOnCluster jobOnCluster) {
        return use.busiest()
                        < jobOnCluster.ruleSettings().thresholds().cpuIdle()
                                * jobOnCluster.effective().cpus()
                && !NodesIdle.applies(use, jobOnCluster.effective());
    }

    private static CpuScaling.@Nullable Point knee(List<Run> recent, EffectiveRequest effective) {
        if (ranOnOneCount(recent)) {
            return null;
        }
        CpuScaling scaling = CpuScaling.of(recent);
        List<CpuScaling.Point> points = scaling.points();
        if (points.size() < FEWEST_COUNTS
                || points.get(points.size() - 1).cpus() < effective.cpus()
                || points.stream()
                        .anyMatch(point -> point.longest().toSeconds()
                                > STEADY * point.shortest().toSeconds() + 1)) {
            return null;
        }
        // A job that takes far longer on more CPUs was given more work with them.
        return scaling.knee()
                .filter(knee -> knee.cpus() < effective.cpus())
                .filter(knee ->
                        points.stream().noneMatch(point -> point.cpus() > knee.cpus() && knee.speedupOver(point) > 2))
                .orElse(null);
    }

    /** Most jobs have, and so have no curve to work out. */
    private static boolean ranOnOneCount(List<Run> runs) {
        for (Run run : runs) {
            if (run.allocation().cpus() != runs.get(0).allocation().cpus()) {
                return false;
            }
        }
        return true;
    }

    private static double shortestFrom(List<Run> recent, CpuScaling.Point knee) {
        return CpuScaling.of(recent).points().stream()
                .filter(point -> point.cpus() >= knee.cpus())
                .mapToDouble(point -> point.longest().toSeconds())
                .min()
                .orElse(1);
    }

    /** A time limit that has come down must not be sent up again, so the job keeps the CPUs to stay within it. */
    private static int withinALoweredLimit(int wanted, CpuUse use, EffectiveRequest effective, List<Run> recent) {
        double limit = Resource.TIME.asked(effective);
        if (limit == 0 || recent.stream().noneMatch(run -> Resource.TIME.asked(run) > limit)) {
            return wanted;
        }
        int cpus = wanted;
        while (cpus < effective.cpus()
                && use.longest().toSeconds() * CpuUse.slowdown(use.busiest(), effective.cpus(), cpus) > limit) {
            cpus++;
        }
        return cpus;
    }

    /** MaxMemPerCPU would give back any CPUs below this. */
    private static int cpusForMemory(JobOnCluster jobOnCluster, double memory) {
        MemoryPolicy cluster = jobOnCluster.cluster().scheduling().memory();
        MemoryRequest most = jobOnCluster.cluster().partitionsFor(jobOnCluster.request()).stream()
                .findFirst()
                .map(partition -> partition.memory().orElse(cluster))
                .orElse(cluster)
                .max();
        if (most == null
                || most.kind() != MemoryRequest.Kind.PER_CPU
                || most.amount().isZero()) {
            return 1;
        }
        return jobOnCluster.effective().nodes()
                * (int) Math.ceil(memory / most.amount().mib());
    }

    private static List<Change> counts(JobOnCluster jobOnCluster, int wanted, boolean measured) {
        Request request = jobOnCluster.request();
        EffectiveRequest effective = jobOnCluster.effective();
        if (effective.cpus() > effective.tasks()) {
            return List.of(new Change.OfCount(
                    Change.Count.CPUS_PER_TASK, (wanted + effective.tasks() - 1) / effective.tasks()));
        }
        if (effective.nodes() > 1 && !measured) {
            return List.of();
        }
        List<Change> changes = new ArrayList<>();
        if (request.ntasks() != null) {
            changes.add(new Change.OfCount(Change.Count.NTASKS, wanted));
        }
        if (request.ntasksPerNode() != null) {
            changes.add(new Change.OfCount(
                    Change.Count.NTASKS_PER_NODE, (wanted + effective.nodes() - 1) / effective.nodes()));
        }
        return changes;
    }

    /** Adds the time that the slower job needs, and says whether it can have it. */
    private static boolean fitTime(JobOnCluster jobOnCluster, double longest, List<Change> changes) {
        Duration asked = jobOnCluster.effective().time();
        if (asked == null || longest <= asked.toSeconds()) {
            return true;
        }
        Duration limit = Rounding.up(Resource.time(longest * TIME_MARGIN));
        Duration most = jobOnCluster.eligibleNodes().maxTime();
        changes.add(new Change.OfTime(limit));
        return most == null || limit.compareTo(most) <= 0;
    }
}
