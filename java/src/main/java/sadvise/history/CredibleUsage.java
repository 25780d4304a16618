package sadvise.history;

import java.util.List;
import sadvise.cluster.Cluster;
import sadvise.cluster.NodeGroup;
import sadvise.job.Memory;

/** Makes unknown what accounting states but cannot be so, as after a counter has wrapped. */
public final class CredibleUsage {
    private static final int MOST_CPUS_ON_A_NODE = 512;
    public static final Memory MOST_MEMORY_ON_A_NODE = Memory.ofGib(32 << 10);

    /** A peak is a sum of tasks' peaks, in which shared pages repeat, so it can be somewhat more than its node has. */
    private static final double PEAK_OVER_NODE = 1.5;

    /** Times are in whole seconds, and a job's processes outlive its end by some. */
    private static final long GRACE_SECONDS = 60;

    private static final int FIRST_WITH_GPU_FIGURES = 23_02_00;
    private static final int GPU_TOTALS_FIXED = 23_02_06;
    private static final int EVERY_GPU_COUNTED = 24_05_01;

    private CredibleUsage() {}

    /** The run without figures that no machine could give. */
    public static Run anywhere(Run run) {
        return within(run, MOST_CPUS_ON_A_NODE, MOST_MEMORY_ON_A_NODE);
    }

    /** The run without figures that its partition's nodes could not give, or that this Slurm gets wrong. */
    public static Run on(Cluster cluster, Run run) {
        int release = cluster.scheduling().release();
        Integer gpuUse = run.usage().gpuUtilisation();
        // Where the release is unknown, a figure above zero is still a least value, and is worth showing.
        Run checked = gpuUse != null && !showsGpuUse(run, release) && (gpuUse == 0 || release >= FIRST_WITH_GPU_FIGURES)
                ? run.withUsage(run.usage().withoutGpus())
                : run;
        List<NodeGroup> nodes = cluster.nodes().stream()
                .filter(group -> run.partition().isEmpty()
                        || group.partitions().isEmpty()
                        || group.partitions().contains(run.partition()))
                .toList();
        if (nodes.isEmpty()) {
            return checked;
        }
        int cpus = 0;
        Memory memory = Memory.ZERO;
        for (NodeGroup group : nodes) {
            // Slurm may count cores, each of which runs two threads.
            cpus = Math.max(
                    cpus,
                    group.cpus() == 0 ? MOST_CPUS_ON_A_NODE : group.cpus() * (group.threadsPerCore() == 1 ? 2 : 1));
            memory = memory.max(
                    group.unknown().contains(NodeGroup.Unknown.MEMORY) ? MOST_MEMORY_ON_A_NODE : group.memory());
        }
        return within(checked, cpus, memory);
    }

    /**
     * Whether a run's GPU figures cover all its GPUs. Before Slurm 24.05.1 they are those of a task's last GPU alone,
     * and before 23.02.6 they are wrong for any job.
     *
     * @param release 0 when unknown
     */
    public static boolean showsGpuUse(Run run, int release) {
        return release >= EVERY_GPU_COUNTED
                || (run.allocation().gpus() <= 1 && (release >= GPU_TOTALS_FIXED || release < FIRST_WITH_GPU_FIGURES));
    }

    /** Where nothing confines jobs, one can use more than it was given, but not more than its nodes have. */
    private static Run within(Run run, int nodeCpus, Memory nodeMemory) {
        Allocation held = run.allocation();
        Usage usage = run.usage();
        long nodes = held.nodes() > 0 ? held.nodes() : held.cpus() > 0 ? held.cpus() : 1000;
        double cpus = Math.max(held.cpus(), (double) nodes * nodeCpus);
        if (usage.cpuTime() != null
                && run.elapsed() != null
                && usage.cpuTime().toSeconds() > cpus * (run.elapsed().toSeconds() + GRACE_SECONDS)) {
            usage = usage.withoutCpuTime();
        }
        double bytes = Math.max(
                held.memory() == null ? 0 : (double) held.memory().bytes(), (double) nodes * nodeMemory.bytes());
        if (usage.peak() != null && usage.peak().bytes() > PEAK_OVER_NODE * bytes) {
            usage = usage.withoutPeak();
        }
        // Tasks that share a GPU may each be credited with its work.
        if (usage.gpuUtilisation() != null
                && usage.gpuUtilisation() > 100.0 * Math.max(1, held.gpus()) * (held.cpus() > 0 ? held.cpus() : cpus)) {
            usage = usage.withoutGpus();
        }
        return usage.equals(run.usage()) ? run : run.withUsage(usage);
    }
}
