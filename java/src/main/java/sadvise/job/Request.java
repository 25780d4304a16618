package sadvise.job;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one job, or one component of a heterogeneous job, asks for. Null, an empty string and an empty list mean that
 * nothing was asked; defaults are applied by {@code EffectiveRequest}.
 *
 * @param nodes the least number of nodes
 * @param maxNodes the upper end of a node range, equal to {@code nodes} for a single number
 * @param minCpus {@code --mincpus}, per node
 * @param exclusive whether whole nodes are asked for; {@code --exclusive=user} and {@code =mcs} are not that
 * @param threadsPerCore the hyperthreads of each core that it will use
 * @param otherGres the names of the generic resources that it asks for, besides GPUs
 * @param clusters {@code --clusters}
 * @param deadline whether it has a {@code --deadline}
 * @param signalLead how long before its time limit it wants the signal of {@code --signal}; zero if it wants none
 */
@RecordBuilder
public record Request(
        String name,
        List<String> partitions,
        String account,
        String qos,
        String constraint,
        String nodeList,
        String reservation,
        @Nullable TimeLimit time,
        @Nullable TimeLimit timeMin,
        @Nullable MemoryRequest memory,
        @Nullable Integer nodes,
        @Nullable Integer maxNodes,
        @Nullable Integer ntasks,
        @Nullable Integer ntasksPerNode,
        @Nullable Integer ntasksPerGpu,
        @Nullable Integer cpusPerTask,
        @Nullable Integer minCpus,
        @Nullable GpuRequest gpus,
        @Nullable Integer cpusPerGpu,
        @Nullable ArrayRequest array,
        boolean exclusive,
        @Nullable Integer threadsPerCore,
        TaskLayout layout,
        List<String> otherGres,
        List<String> clusters,
        boolean deadline,
        Duration signalLead)
        implements RequestBuilder.With {

    public Request {
        partitions = List.copyOf(partitions);
        otherGres = List.copyOf(otherGres);
        clusters = List.copyOf(clusters);
    }

    /** Starts with nothing asked. */
    public static RequestBuilder builder() {
        return RequestBuilder.builder()
                .name("")
                .partitions(List.of())
                .account("")
                .qos("")
                .constraint("")
                .nodeList("")
                .reservation("")
                .layout(TaskLayout.DEFAULT)
                .signalLead(Duration.ZERO)
                .otherGres(List.of())
                .clusters(List.of());
    }

    public RequestBuilder toBuilder() {
        return RequestBuilder.builder(this);
    }

    /** The same on exactly so many nodes. */
    public Request onNodes(int count) {
        return toBuilder().nodes(count).maxNodes(count).build();
    }

    /** The CPUs of each task, which is one unless more are asked for. */
    public int taskCpus() {
        return cpusPerTask == null ? 1 : cpusPerTask;
    }

    /** The request after following a suggestion. */
    public Request with(Change change) {
        if (change instanceof Change.OfMemory of) {
            return withMemory(of.memory());
        }
        if (change instanceof Change.OfTime of) {
            return withTime(new TimeLimit.Limited(of.limit()));
        }
        if (change instanceof Change.OfCount of) {
            return switch (of.what()) {
                case CPUS_PER_TASK -> withCpusPerTask(of.count());
                case NTASKS -> withNtasks(of.count());
                case NTASKS_PER_NODE -> withNtasksPerNode(of.count());
                case NODES -> onNodes(of.count());
            };
        }
        return change.option().name().equals("partition")
                ? withPartitions(List.of(change.option().value().split(",", -1)))
                : this;
    }

    public Request with(List<Change> changes) {
        Request changed = this;
        for (Change change : changes) {
            changed = changed.with(change);
        }
        return changed;
    }
}
