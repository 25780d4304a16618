package sadvise.estimate.choice;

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
import sadvise.job.Caution;
import sadvise.job.Change;
import sadvise.job.MemoryRequest;
import sadvise.job.Request;
import sadvise.job.Rounding;

/**
 * One smaller count of CPUs, which every rule about CPUs suggests, with the memory and time that it needs.
 *
 * @param cpus for the whole job
 * @param idle whether the runs left enough CPUs idle to say so
 * @param slowdown the most that the job can lengthen
 * @param memory the value per CPU that keeps the job's memory, or null when memory is not tied to CPUs
 * @param knee where more CPUs stopped helping, if that is below the request
 */
public record CpuPlan(
        int cpus,
        boolean idle,
        double slowdown,
        List<Change> changes,
        Change.@Nullable OfMemory memory,
        CpuScaling.@Nullable Point knee) {
    private static final int CPUS_PER_GPU = 4;
    private static final int FEWEST_FREED = 2;
    private static final int FEWEST_COUNTS = 3;
    private static final double TIME_MARGIN = 1.3;

    /**
     * Null when the CPUs are used, or none could be given back.
     *
     * @param fewest the count that less caution was advised
     * @param memory the MiB per node that the job is to have
     * @param memoryIsShort whether that is a raise
     */
    static @Nullable CpuPlan of(
            JobToSize job,
            List<Run> recent,
            @Nullable CpuUse use,
            Caution caution,
            int fewest,
            double memory,
            boolean memoryIsShort) {
        EffectiveRequest effective = job.effective();
        if (effective.wholeNodes()
                || effective.cpus() <= FEWEST_FREED
                || job.request().layout().overcommit()) {
            return null;
        }
        boolean tied = effective.memory() != null && effective.memory().kind() == MemoryRequest.Kind.PER_CPU;
        CpuScaling.Point knee = knee(recent, effective);
        // Idle CPUs on several nodes call for fewer nodes, unless each task has some to spare.
        boolean idle =
                use != null && use.busiest() < job.cpuIdle() * effective.cpus() && !use.leavesNodesIdle(effective);
        if ((!idle && knee == null) || (tied && memoryIsShort)) {
            return null;
        }
        int wanted = Math.min(
                use != null && idle ? use.cpusNeeded(caution) : effective.cpus(),
                knee == null ? effective.cpus() : knee.cpus());
        wanted = Math.max(wanted, Math.max(CPUS_PER_GPU * effective.gpus(), cpusForMemory(job, memory)));
        wanted = Math.max(fewest, use == null ? wanted : withinALoweredLimit(wanted, use, effective, recent));
        List<Change> changes = new ArrayList<>(counts(job, wanted, knee != null));
        EffectiveRequest after = EffectiveRequest.of(job.request().with(changes), job.cluster());
        if (effective.cpus() - after.cpus() < FEWEST_FREED || after.cpus() < fewest) {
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
        return fitTime(job, slowdown > 1 ? longest : 0, changes)
                ? new CpuPlan(after.cpus(), idle, slowdown, List.copyOf(changes), perCpu, knee)
                : null;
    }

    private static CpuScaling.@Nullable Point knee(List<Run> recent, EffectiveRequest effective) {

        CpuScaling scaling = CpuScaling.of(recent);
        List<CpuScaling.Point> points = scaling.points();
        if (points.size() < FEWEST_COUNTS
                || points.get(points.size() - 1).cpus() < effective.cpus()
                || scaling.differentWork().isPresent()) {
            return null;
        }

        return scaling.knee().filter(knee -> knee.cpus() < effective.cpus()).orElse(null);
    }

    private static double shortestFrom(List<Run> recent, CpuScaling.Point knee) {
        return CpuScaling.of(recent).points().stream()
                .filter(point -> point.cpus() >= knee.cpus())
                .mapToDouble(point -> point.longest().toSeconds())
                .min()
                .orElse(1);
    }

    /** A time limit that has come down must not be raised again, so the job keeps the CPUs to stay within it. */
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
    private static int cpusForMemory(JobToSize job, double memory) {
        MemoryPolicy cluster = job.cluster().scheduling().memory();
        MemoryRequest most = job.cluster().partitionsFor(job.request()).stream()
                .findFirst()
                .map(partition -> partition.memory().orElse(cluster))
                .orElse(cluster)
                .max();
        if (most == null
                || most.kind() != MemoryRequest.Kind.PER_CPU
                || most.amount().isZero()) {
            return 1;
        }
        return job.effective().nodes() * (int) Math.ceil(memory / most.amount().mib());
    }

    private static List<Change> counts(JobToSize job, int wanted, boolean measured) {
        Request request = job.request();
        EffectiveRequest effective = job.effective();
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
    private static boolean fitTime(JobToSize job, double longest, List<Change> changes) {
        Duration asked = job.effective().time();
        if (asked == null || longest <= asked.toSeconds()) {
            return true;
        }
        Duration limit = Rounding.up(Resource.time(longest * TIME_MARGIN));
        Duration most = job.eligibleNodes().maxTime();
        changes.add(new Change.OfTime(limit));
        return most == null || limit.compareTo(most) <= 0;
    }
}
