package sadvise.cluster;

import org.jspecify.annotations.Nullable;
import sadvise.job.GpuRequest;
import sadvise.job.Request;

/** How a request's tasks, CPUs and GPUs lie on the fewest nodes that it allows. */
record TaskLayout(int nodes, boolean nodesKnown, int tasks, int cpus, int cpusPerNode, int gpus) {
    static TaskLayout of(Request request) {
        int asked = positive(request.nodes());
        int ntasks = positive(request.ntasks());
        int perNode = positive(request.ntasksPerNode());
        int nodes = Math.max(1, asked);
        if (ntasks > 0) {
            // sbatch lowers the node count to the task count, and --ntasks-per-node is then a ceiling.
            nodes = Math.max(Math.min(nodes, ntasks), perNode > 0 && asked == 0 ? divideUp(ntasks, perNode) : 1);
        }
        int tasks = ntasks > 0 ? ntasks : product(nodes, Math.max(1, perNode));
        int gpus = gpus(request.gpus(), nodes, tasks);
        int perTask = Math.max(1, positive(request.cpusPerTask()));
        int floor =
                Math.max(positive(request.minCpus()), product(divideUp(gpus, nodes), positive(request.cpusPerGpu())));
        int cpusPerNode = Math.max(product(divideUp(tasks, nodes), perTask), floor);
        int cpus = Math.max(product(tasks, perTask), product(nodes, floor));
        boolean gpusMaySpread =
                request.gpus() != null && request.gpus().scope() == GpuRequest.Scope.JOB && gpus > 1 && ntasks == 0;
        boolean known =
                asked > 0 ? positive(request.maxNodes()) <= asked : (tasks == 1 || perNode > 0) && !gpusMaySpread;
        return new TaskLayout(nodes, known, tasks, cpus, cpusPerNode, gpus);
    }

    private static int gpus(@Nullable GpuRequest gpus, int nodes, int tasks) {
        if (gpus == null) {
            return 0;
        }
        return product(
                gpus.count(),
                switch (gpus.scope()) {
                    case JOB -> 1;
                    case NODE, GRES, SOCKET -> nodes;
                    case TASK -> tasks;
                });
    }

    private static int positive(@Nullable Integer count) {
        return count == null ? 0 : Math.max(0, count);
    }

    private static int divideUp(int whole, int parts) {
        return (int) ((whole + (long) parts - 1) / parts);
    }

    private static int product(int a, int b) {
        return (int) Math.min(1 << 30, (long) a * b);
    }
}
