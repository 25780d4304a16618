package sadvise.cluster;

import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sadvise.job.Change;
import sadvise.job.GpuRequest;
import sadvise.job.Memory;
import sadvise.job.MemoryRequest;
import sadvise.job.Request;
import sadvise.job.Rounding;
import sadvise.job.TaskLayout;

/**
 * What a request comes to once the defaults of its partition are applied. CPUs and GPUs are those that it asks for;
 * memory is what Slurm makes of that.
 *
 * @param nodes the fewest nodes it can run on
 * @param nodesKnown false when Slurm is free to spread the tasks over more
 * @param cpusPerNode the CPUs on each node when it runs on that many
 * @param memory the user's option or the default, with {@code --mem=0} as the size of its nodes; null when unknown
 * @param time the limit that it will get; null when there is none or it is unknown
 * @param wholeNodes whether it holds whole nodes, so that asking for fewer CPUs or less memory frees nothing
 * @param allocation what it will hold
 */
public record EffectiveRequest(
        int nodes,
        boolean nodesKnown,
        int tasks,
        int cpus,
        int cpusPerNode,
        int gpus,
        @Nullable MemoryRequest memory,
        @Nullable Duration time,
        boolean wholeNodes,
        ExpectedAllocation allocation) {
    private static final Pattern THROTTLED = Pattern.compile(".*%(\\d{1,9})");

    /** Resolves a request in the first partition that it names, or the default one, on the fewest nodes it allows. */
    public static EffectiveRequest of(Request request, Cluster cluster) {
        return on(EligibleNodes.candidates(request, cluster), request, cluster);
    }

    /** The same, for a job that runs on some of these nodes. */
    static EffectiveRequest on(List<NodeGroup> groups, Request typed, Cluster cluster) {
        Request request = withTasksPerGpu(typed);
        List<Partition> named = cluster.partitionsFor(request);
        List<Partition> partitions = named.isEmpty() ? List.of(Partition.named("", false)) : named;
        Partition partition = partitions.get(0);
        int asked = positive(request.nodes());
        int ntasks = positive(request.ntasks());
        int perNode = positive(request.ntasksPerNode());
        int nodes = Math.max(1, asked);
        if (ntasks > 0) {
            // sbatch lowers the node count to the task count, and --ntasks-per-node is then a ceiling.
            nodes = Math.max(Math.min(nodes, ntasks), perNode > 0 && asked == 0 ? divideUp(ntasks, perNode) : 1);
        }
        TaskLayout layout = request.layout();
        int tasks = ntasks > 0 ? ntasks : product(nodes, perNode > 0 ? perNode : layout.defaultTasksPerNode());
        int tasksWithCpus = layout.overcommit() ? nodes : tasks;
        int gpus = gpus(request.gpus(), nodes, tasks);
        int perTask = Math.max(1, positive(request.cpusPerTask()));
        int floor = Math.max(
                positive(request.minCpus()), product(divideUp(gpus, nodes), cpusPerGpu(request, partition, cluster)));
        int cpusPerNode = Math.max(product(divideUp(tasksWithCpus, nodes), perTask), floor);
        int cpus = Math.max(product(tasksWithCpus, perTask), product(nodes, floor));
        boolean gpusMaySpread =
                request.gpus() != null && request.gpus().scope() == GpuRequest.Scope.JOB && gpus > 1 && ntasks == 0;
        boolean known =
                asked > 0 ? positive(request.maxNodes()) <= asked : (ntasks <= 1 || perNode > 0) && !gpusMaySpread;
        MemoryPolicy policy = partition.memory().orElse(cluster.scheduling().memory());
        AllocationForecast forecast = new AllocationForecast(
                request,
                cluster,
                partitions,
                groups,
                new NodeShare.Demand(nodes, known, tasksWithCpus, perTask, floor, gpus),
                memory(request, gpus, policy));
        return new EffectiveRequest(
                nodes,
                known,
                tasks,
                cpus,
                cpusPerNode,
                gpus,
                forecast.memory(),
                time(request, partition, cluster),
                takesWholeNodes(request, partition, cluster),
                forecast.allocation());
    }

    /** From {@code --ntasks-per-gpu}, Slurm works out the tasks for a job's GPUs, or else the GPUs for its tasks. */
    public static Request withTasksPerGpu(Request request) {
        int perGpu = positive(request.ntasksPerGpu());
        int tasks = positive(request.ntasks());
        if (perGpu == 0) {
            return request;
        }
        if (request.gpus() == null) {
            return tasks > 0
                    ? request.withGpus(new GpuRequest(GpuRequest.Scope.JOB, "", divideUp(tasks, perGpu)))
                    : request;
        }
        int gpus = gpus(request.gpus(), Math.max(1, positive(request.nodes())), Math.max(1, tasks));
        return request.withNtasks(Math.max(tasks, product(gpus, perGpu)));
    }

    /** Whether following suggestions would give a job another count of tasks or GPUs, and so other work. */
    public static boolean changesTasksOrGpus(Request request, List<Change> changes) {
        EffectiveRequest before = of(request, Cluster.UNKNOWN);
        EffectiveRequest after = of(request.with(changes), Cluster.UNKNOWN);
        return after.tasks != before.tasks
                || after.gpus != before.gpus
                || changes.stream().anyMatch(Change::isOfGpus);
    }

    static boolean takesWholeNodes(Request request, Partition partition, Cluster cluster) {
        return request.exclusive()
                || partition.exclusive()
                || cluster.scheduling().wholeNodes();
    }

    /** The default gives way to any count of CPUs per task, even one. */
    private static int cpusPerGpu(Request request, Partition partition, Cluster cluster) {
        return positive(
                request.cpusPerGpu() != null || request.cpusPerTask() != null
                        ? request.cpusPerGpu()
                        : partition.cpus().orElse(cluster.scheduling().cpus()).defaultPerGpu());
    }

    public int tasksPerNode() {
        return divideUp(tasks, nodes);
    }

    public int gpusPerNode() {
        return divideUp(gpus, nodes);
    }

    public @Nullable Memory memoryPerNode() {
        return memory == null ? null : memory.amount().times(unitsPerNode());
    }

    public @Nullable Memory totalMemory() {
        return memory == null ? null : allocation.memory();
    }

    /** The smallest round value, of the same kind of option, that gives each node this much. */
    public Change.OfMemory memoryAtLeast(Memory perNode) {
        return change(Rounding.up(perNode.times(1.0 / unitsPerNode())));
    }

    /** The largest round value, of the same kind of option, that gives each node no more than this. */
    public Change.OfMemory memoryAtMost(Memory perNode) {
        return change(Rounding.down(perNode.dividedBy(unitsPerNode())).max(Memory.ofMib(1)));
    }

    /** What a change of memory gives each node. */
    public Memory perNode(Change.OfMemory change) {
        return change.memory().amount().times(unitsPerNode(change.memory().kind()));
    }

    /** A figure by which two changes of one option can be compared. */
    public long comparableSize(Change change) {
        if (change instanceof Change.OfMemory of) {
            return perNode(of).mib();
        }
        if (change instanceof Change.OfTime of) {
            return of.limit().toMinutes();
        }
        if (change instanceof Change.OfCount of) {
            return of.count();
        }
        Matcher throttle = THROTTLED.matcher(change.option().value());
        return change.option().name().equals("array") && throttle.matches() ? Long.parseLong(throttle.group(1)) : 0;
    }

    private Change.OfMemory change(Memory amount) {
        return new Change.OfMemory(new MemoryRequest(kind(), amount));
    }

    private MemoryRequest.Kind kind() {
        return memory == null ? MemoryRequest.Kind.PER_NODE : memory.kind();
    }

    /** How many times each node gets the amount in its memory option. */
    public int unitsPerNode() {
        return unitsPerNode(kind());
    }

    private int unitsPerNode(MemoryRequest.Kind kind) {
        return switch (kind) {
            case PER_NODE -> 1;
            case PER_CPU -> Math.max(cpusPerNode, allocation.usableCpus() / nodes);
            case PER_GPU -> Math.max(1, divideUp(allocation.gpus(), nodes));
        };
    }

    private static @Nullable MemoryRequest memory(Request request, int gpus, MemoryPolicy policy) {
        MemoryRequest memory = request.memory();
        if (memory == null) {
            Memory perGpu = policy.defaultPerGpu();
            memory = gpus > 0 && perGpu != null
                    ? new MemoryRequest(MemoryRequest.Kind.PER_GPU, perGpu)
                    : policy.byDefault();
        }
        return memory;
    }

    private static @Nullable Duration time(Request request, Partition partition, Cluster cluster) {
        if (request.time() != null) {
            return request.time().length();
        }
        if (partition.defaultTime() != null) {
            return partition.defaultTime();
        }
        Duration wall = cluster.qos(partition.qos())
                .or(() -> cluster.qos(request.qos()))
                .map(Qos::maxWall)
                .orElse(null);
        return Stream.of(partition.maxTime(), wall)
                .filter(Objects::nonNull)
                .min(Comparator.naturalOrder())
                .orElse(null);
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
