package sadvise.policy;

import java.time.Duration;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import sadvise.cluster.EffectiveRequest;
import sadvise.cluster.NodeGroup;
import sadvise.history.JobSize;
import sadvise.job.ArrayRequest;
import sadvise.job.Change;
import sadvise.job.Durations;
import sadvise.job.GpuRequest;
import sadvise.job.Memory;
import sadvise.job.MemoryRequest;
import sadvise.job.Plural;
import sadvise.job.Request;
import sadvise.rule.FindingTopic;
import sadvise.rule.JobOnCluster;

/** A figure of a request that a limit can bound. Amounts are MiB, minutes or counts. */
public enum LimitMeasure {
    MEMORY(FindingTopic.MEMORY),
    TIME(FindingTopic.TIME),
    CPUS(FindingTopic.CPUS),
    GPUS(FindingTopic.GPUS),
    NODES(FindingTopic.NODES),
    ARRAY_WIDTH(FindingTopic.ARRAY);

    private static final long UNLIMITED = Long.MAX_VALUE;

    private final FindingTopic topic;

    LimitMeasure(FindingTopic topic) {
        this.topic = topic;
    }

    FindingTopic topic() {
        return topic;
    }

    /** What the job will get, defaults included; 0 when that is unknown. */
    long of(JobOnCluster job) {
        EffectiveRequest effective = job.effective();
        ArrayRequest array = job.request().array();
        return switch (this) {
            case MEMORY -> memory(job);
            case TIME -> time(job);
            case CPUS ->
                job.request().exclusive()
                        ? Math.max(
                                effective.cpus(),
                                (long) effective.nodes() * nodeCpus(job).min().orElse(0))
                        : effective.cpus();
            case GPUS -> effective.gpus();
            case NODES ->
                Math.max(
                        packed(job).nodes(),
                        Math.min(
                                Objects.requireNonNullElse(job.request().maxNodes(), 0),
                                Objects.requireNonNullElse(job.request().ntasks(), Integer.MAX_VALUE)));
            case ARRAY_WIDTH -> array == null ? 0 : array.width();
        };
    }

    /** This figure of a size; 0 when it has none. */
    long of(JobSize size) {
        return switch (this) {
            case MEMORY ->
                size.memoryPerNode() == null ? 0 : size.memoryPerNode().mib();
            case TIME -> size.time() == null ? 0 : (size.time().toSeconds() + 59) / 60;
            case CPUS -> size.cpus() == null ? 0 : size.cpus();
            case GPUS, NODES, ARRAY_WIDTH -> 0;
        };
    }

    public String describe(long amount) {
        return switch (this) {
            case MEMORY -> (amount < 10_000 ? Memory.ofMib(amount).option() : Memory.ofMib(amount)) + " a node";
            case TIME -> amount == UNLIMITED ? "unlimited time" : Durations.format(Duration.ofMinutes(amount));
            case CPUS -> Plural.of(amount, "CPU");
            case GPUS -> Plural.of(amount, "GPU");
            case NODES -> Plural.of(amount, "node");
            case ARRAY_WIDTH -> Plural.of(amount, "task") + " at once";
        };
    }

    /** The one option that brings the job within an amount, where there is one. */
    @Nullable
    Change within(long amount, JobOnCluster job) {
        Request request = job.request();
        int count = (int) Math.min(amount, Integer.MAX_VALUE);
        return switch (this) {
            case MEMORY -> memoryWithin(Memory.ofMib(amount), job);
            case TIME -> new Change.OfTime(Duration.ofMinutes(amount));
            case CPUS -> cpusWithin(count, request, job.effective());
            case GPUS ->
                request.gpus() != null && request.gpus().scope() == GpuRequest.Scope.JOB && count > 0
                        ? request.gpus().changeTo(count)
                        : null;
            case NODES -> request.nodes() == null ? null : new Change.OfCount(Change.Count.NODES, count);
            case ARRAY_WIDTH -> request.array() == null ? null : request.array().throttledTo(count);
        };
    }

    private static @Nullable Change cpusWithin(int most, Request request, EffectiveRequest effective) {
        // In the hook, a mincpus that equals the CPUs of a task is sbatch's own, and follows them down.
        boolean ownMinimum = !Objects.equals(request.minCpus(), request.cpusPerTask());
        long least = ownMinimum ? (long) effective.nodes() * Objects.requireNonNullElse(request.minCpus(), 0) : 0;
        if (request.exclusive() || request.cpusPerGpu() != null || least > most) {
            return null;
        }
        if (most >= effective.tasks()) {
            return new Change.OfCount(Change.Count.CPUS_PER_TASK, most / effective.tasks());
        }
        if (effective.cpus() != effective.tasks()) {
            return null;
        }
        if (request.ntasks() != null) {
            return new Change.OfCount(Change.Count.NTASKS, most);
        }
        return request.ntasksPerNode() != null && most >= effective.nodes()
                ? new Change.OfCount(Change.Count.NTASKS_PER_NODE, most / effective.nodes())
                : null;
    }

    private static Change memoryWithin(Memory amount, JobOnCluster job) {
        Change.OfMemory round = packed(job).memoryAtMost(amount);
        // The limit's own figure is the natural one to offer; a default per CPU needs no keeping.
        boolean perNode = round.memory().kind() == MemoryRequest.Kind.PER_NODE
                || job.request().memory() == null;
        return perNode ? new Change.OfMemory(MemoryRequest.perNode(amount)) : round;
    }

    private static long memory(JobOnCluster job) {
        Memory asked = packed(job).memoryPerNode();
        // With --mem=0, or no default, the job holds all of a node: at least the smallest on offer.
        return asked != null
                ? asked.mib()
                : job.eligibleNodes().tiers().stream()
                        .findFirst()
                        .map(tier -> tier.memory().mib())
                        .orElse(0L);
    }

    /** Tasks that Slurm is free to place, on the fewest of the largest nodes: the most that one node may have to give. */
    private static EffectiveRequest packed(JobOnCluster job) {
        EffectiveRequest effective = job.effective();
        int largest = effective.nodesKnown() ? 0 : nodeCpus(job).max().orElse(0);
        int nodes = largest == 0 ? 0 : (effective.cpus() + largest - 1) / largest;
        return nodes <= effective.nodes()
                ? effective
                : EffectiveRequest.of(job.request().onNodes(nodes), job.cluster());
    }

    private static long time(JobOnCluster job) {
        Duration time = job.effective().time() != null
                ? job.effective().time()
                : job.eligibleNodes().maxTime();
        boolean known = job.request().time() != null
                || !job.cluster().partitionsFor(job.request()).isEmpty();
        return time != null ? time.toMinutes() : known ? UNLIMITED : 0;
    }

    private static IntStream nodeCpus(JobOnCluster job) {
        return job.eligibleNodes().nodes().stream().mapToInt(NodeGroup::cpus);
    }
}
