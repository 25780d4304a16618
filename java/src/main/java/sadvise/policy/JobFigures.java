package sadvise.policy;

import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import sadvise.cluster.Cluster;
import sadvise.cluster.EffectiveRequest;
import sadvise.cluster.EligibleNodes;
import sadvise.cluster.ExpectedAllocation;
import sadvise.cluster.MemoryPolicy;
import sadvise.cluster.NodeGroup;
import sadvise.job.ArrayRequest;
import sadvise.job.GpuRequest;
import sadvise.job.Memory;
import sadvise.job.MemoryRequest;
import sadvise.job.Request;
import sadvise.job.User;

/**
 * What a job will get in one partition, as limits count it: with defaults, whole cores and whole nodes. Where nodes
 * differ, it is the least that any of them would give. Zero is unknown. The exported Lua repeats this arithmetic.
 *
 * @param memory MiB on each node
 * @param time minutes
 * @param gpusAsked without those that come with whole nodes
 * @param memoryPerCpu MiB, rounded up, as the other two proportions are
 */
public record JobFigures(
        long memory,
        long time,
        long cpus,
        long gpus,
        long gpusAsked,
        long nodes,
        long arrayWidth,
        long memoryPerCpu,
        long cpusPerGpu,
        long memoryPerGpu) {

    /** No time limit, or all of a node's memory where its size is unknown. */
    static final long UNLIMITED = Long.MAX_VALUE;

    private static final Pattern HOST = Pattern.compile("[^,\\[]++(?:\\[([^]]*+)][^,]*+)?");
    private static final Pattern RANGE = Pattern.compile("(\\d{1,9})(?:-(\\d{1,9}))?");

    static JobFigures of(Request given, User user, Cluster cluster) {
        Request request = onKnownNodes(EffectiveRequest.withTasksPerGpu(given), cluster);
        List<NodeGroup> groups = EligibleNodes.candidates(request, cluster);
        EffectiveRequest packed = packed(request, groups, cluster);
        // Slurm gives a node range as many nodes as it can, each with at least one of the job's GPUs.
        int most = Objects.requireNonNullElse(request.maxNodes(), 0);
        if (request.gpus() != null && request.gpus().scope() == GpuRequest.Scope.JOB) {
            most = Math.min(most, request.gpus().count());
        }
        EffectiveRequest widest = most > packed.nodes() ? EffectiveRequest.of(request.onNodes(most), cluster) : packed;
        ExpectedAllocation held = packed.allocation();
        long memory = memoryPerNode(request, packed, groups);
        Memory total = packed.totalMemory();
        long totalMemory = total != null ? total.mib() : memory == UNLIMITED ? UNLIMITED : memory * packed.nodes();
        long cpus = Math.max(held.cpus(), cpusForMemory(request, total, cluster));
        ArrayRequest array = request.array();
        return new JobFigures(
                memory,
                time(request, packed, user, cluster),
                Math.max(cpus, widest.allocation().cpus()),
                Math.max(held.gpus(), widest.allocation().gpus()),
                packed.gpus(),
                Math.max(packed.nodes(), widest.nodes()),
                array == null ? 0 : array.width(),
                per(totalMemory, cpus),
                per(cpus, held.gpus()),
                per(totalMemory, held.gpus()));
    }

    /** A job that picks its nodes in a way that cannot be followed still gets nodes of its partition. */
    private static Request onKnownNodes(Request request, Cluster cluster) {
        int named = hostsIn(request.nodeList());
        Request anywhere = (named > 1 && request.nodes() == null ? request.onNodes(named) : request)
                .withNodeList("")
                .withReservation("");
        return EligibleNodes.candidates(anywhere, cluster).isEmpty() ? anywhere.withConstraint("") : anywhere;
    }

    /** How many nodes a list such as {@code n[1-4,7],m2} names. */
    private static int hostsIn(String list) {
        long hosts = HOST.matcher(list)
                .results()
                .mapToLong(host -> host.group(1) == null
                        ? 1
                        : RANGE.matcher(host.group(1))
                                .results()
                                .mapToLong(range -> range.group(2) == null
                                        ? 1
                                        : Long.parseLong(range.group(2)) - Long.parseLong(range.group(1)) + 1)
                                .sum())
                .sum();
        return (int) Math.max(0, Math.min(hosts, 1 << 20));
    }

    /** What Slurm is free to place, on the fewest of the largest nodes: the most that one node may have to give. */
    private static EffectiveRequest packed(Request request, List<NodeGroup> groups, Cluster cluster) {
        EffectiveRequest fewest = EffectiveRequest.of(request, cluster);
        if (fewest.nodesKnown()) {
            return fewest;
        }
        String type = request.gpus() == null ? "" : request.gpus().type();
        int cpus = groups.stream().mapToInt(NodeGroup::cpus).max().orElse(0);
        int gpus = groups.stream().mapToInt(group -> group.gpuCount(type)).max().orElse(0);
        long nodes = Math.max(fewest.nodes(), Math.max(per(fewest.cpus(), cpus), per(fewest.gpus(), gpus)));
        return EffectiveRequest.of(request.onNodes((int) nodes), cluster);
    }

    /** With {@code --mem=0}, or no default, the job holds all of a node: at least the smallest on offer. */
    private static long memoryPerNode(Request request, EffectiveRequest packed, List<NodeGroup> groups) {
        Memory asked = packed.memoryPerNode();
        Memory whole = packed.allocation().memory();
        long memory = asked != null
                ? asked.mib()
                : whole != null
                        ? whole.mib() / packed.nodes()
                        : groups.stream()
                                .mapToLong(group -> group.memory().mib())
                                .min()
                                .orElse(0);
        return memory == 0 && request.memory() != null ? UNLIMITED : memory;
    }

    /** Above MaxMemPerCPU, Slurm adds CPUs. */
    private static long cpusForMemory(Request request, @Nullable Memory total, Cluster cluster) {
        MemoryPolicy byCluster = cluster.scheduling().memory();
        MemoryRequest max = cluster.partitionsFor(request).stream()
                .findFirst()
                .map(partition -> partition.memory().orElse(byCluster))
                .orElse(byCluster)
                .max();
        boolean takesAll = request.memory() != null && request.memory().amount().isZero();
        return total == null || takesAll || max == null || max.kind() != MemoryRequest.Kind.PER_CPU
                ? 0
                : per(total.mib(), max.amount().mib());
    }

    private static long time(Request request, EffectiveRequest effective, User user, Cluster cluster) {
        Duration time = effective.time() != null
                ? effective.time()
                : EligibleNodes.of(request, user, cluster).maxTime();
        boolean known =
                request.time() != null || !cluster.partitionsFor(request).isEmpty();
        return time != null ? time.toMinutes() : known ? UNLIMITED : 0;
    }

    private static long per(long amount, long count) {
        return count == 0 ? 0 : amount == UNLIMITED ? UNLIMITED : (amount + count - 1) / count;
    }
}
