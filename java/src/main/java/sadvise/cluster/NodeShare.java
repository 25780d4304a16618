package sadvise.cluster;

import java.util.Objects;
import sadvise.job.Request;

/**
 * What a job holds of one kind of node, summed over its nodes.
 *
 * @param usableCpus fewer than {@code cpus} when it leaves hyperthreads unused
 * @param exact false when these are only the least that it could hold
 */
record NodeShare(long cpus, long usableCpus, long gpus, boolean exact) {
    /**
     * The counts that a request asks for.
     *
     * @param leastCpus what {@code --mincpus} or the CPUs per GPU ask of each node
     */
    record Demand(int nodes, boolean nodesKnown, int tasks, int taskCpus, int leastCpus, int gpus) {
        long cpus(int perTask) {
            return Math.max((long) tasks * perTask, (long) nodes * leastCpus);
        }
    }

    static NodeShare of(Request request, Demand demand, NodeGroup group, CpuPolicy policy, boolean wholeNodes) {
        int threads = group.threadsPerCore();
        int usable = Math.min(threads, Objects.requireNonNullElse(request.threadsPerCore(), threads));
        CpuPolicy.Unit unit = policy.unit();
        boolean byCore = unit != null && unit != CpuPolicy.Unit.CPU;
        long asked = demand.cpus(demand.taskCpus());
        if (wholeNodes && group.cpus() > 0) {
            long usableOnNode = Math.max(1, group.cpus() / threads * usable);
            long nodes = demand.nodesKnown() ? demand.nodes() : Math.max(demand.nodes(), divideUp(asked, usableOnNode));
            String type = request.gpus() == null ? "" : request.gpus().type();
            return new NodeShare(
                    Math.max(asked, nodes * group.cpus()),
                    Math.max(asked, nodes * usableOnNode),
                    Math.max(demand.gpus(), nodes * group.gpuCount(type)),
                    demand.nodesKnown() && (byCore || usable == threads) && group.gpuCount(type) == group.gpuCount(""));
        }
        // Slurm chooses how many tasks each node gets, unless the request says so.
        boolean even = demand.nodesKnown()
                && (demand.nodes() == 1
                        || demand.tasks() == demand.nodes()
                        || demand.tasks()
                                == (long) demand.nodes() * Objects.requireNonNullElse(request.ntasksPerNode(), 0));
        // With CPUs for each GPU, tasks may share a core after all.
        boolean ownCores =
                (unit == CpuPolicy.Unit.CORE_PER_TASK || request.layout().corePerTask())
                        && demand.leastCpus() <= demand.taskCpus();
        int perTask = ownCores ? (int) divideUp(demand.taskCpus(), usable) * usable : demand.taskCpus();
        boolean floorDecides = (long) demand.nodes() * demand.leastCpus() > (long) demand.tasks() * perTask;
        boolean exact = !wholeNodes
                && unit != CpuPolicy.Unit.SOCKET
                && (unit != CpuPolicy.Unit.CORE_PER_TASK || ownCores || threads == 1)
                && (even || demand.leastCpus() <= perTask)
                && (demand.nodesKnown() || demand.gpus() == 0);
        if (!byCore || threads == 1) {
            // Some releases round the CPUs for GPUs up to cores even so.
            boolean mayRound = threads > 1
                    && (unit == null
                            || (demand.leastCpus() > perTask
                                    && (demand.leastCpus() % threads != 0 || usable < threads)));
            return new NodeShare(asked, asked, demand.gpus(), exact && !mayRound);
        }
        // Releases differ on whether the CPUs for GPUs are rounded up on each node or over the whole job.
        boolean roundsEachNode = even && (demand.nodes() == 1 || !floorDecides);
        long wanted = demand.cpus(perTask);
        long cores = roundsEachNode ? demand.nodes() * divideUp(wanted / demand.nodes(), usable) : wanted / usable;
        long usableCpus = Math.max(wanted, cores * usable);
        return new NodeShare(
                Math.max(usableCpus, cores * threads),
                usableCpus,
                demand.gpus(),
                exact && (roundsEachNode || (floorDecides ? demand.leastCpus() : perTask) % usable == 0));
    }

    /** What is certain of a job that may get either share. */
    NodeShare orElse(NodeShare other) {
        return new NodeShare(
                Math.min(cpus, other.cpus),
                Math.min(usableCpus, other.usableCpus),
                Math.min(gpus, other.gpus),
                exact && equals(other));
    }

    private static long divideUp(long whole, long parts) {
        return (whole + parts - 1) / parts;
    }
}
