package sadvise.rule.cluster;

import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import sadvise.cluster.Cluster;
import sadvise.cluster.EffectiveRequest;
import sadvise.cluster.EligibleNodes;
import sadvise.cluster.JobLimits;
import sadvise.cluster.NodeRequirement;
import sadvise.job.Change;
import sadvise.job.Memory;
import sadvise.job.MemoryRequest;
import sadvise.job.Plural;
import sadvise.job.Request;
import sadvise.rule.JobOnCluster;

/**
 * A request, and the nodes and limits that apply to it.
 *
 * @param floor the memory per node that history shows the job to need, below which nothing is suggested
 */
public record ClusterRuleInputs(
        JobOnCluster job,
        EligibleNodes eligible,
        NodeRequirement need,
        @Nullable Memory floor) {
    public static ClusterRuleInputs of(JobOnCluster job, @Nullable Memory floor) {
        EligibleNodes eligible = job.eligibleNodes();
        return new ClusterRuleInputs(job, eligible, eligible.need(), floor);
    }

    Request request() {
        return job.request();
    }

    Cluster cluster() {
        return job.cluster();
    }

    EffectiveRequest effective() {
        return job.effective();
    }

    /** The memory asked of each node; null when unknown, or when it depends on the node. */
    @Nullable
    Memory memoryOnEveryNode() {
        return need.isSameOn(eligible.nodes()) ? need.memory() : null;
    }

    /** Whether MaxMemPerCPU adds CPUs to tasks that Slurm is free to deal out, which some releases then cannot place. */
    boolean addsCpusToUnevenTasks() {
        MemoryRequest memory = effective().memory();
        return memory != null
                && memory.kind() == MemoryRequest.Kind.PER_NODE
                && effective().nodes() > 1
                && effective().tasks() > effective().nodes()
                && request().ntasksPerNode() == null
                && eligible.limits().stream()
                        .map(JobLimits::memoryPerCpu)
                        .anyMatch(cap -> cap != null
                                && memory.amount().exceeds(cap.times(request().taskCpus())));
    }

    /** The largest round request that a node of this size takes, unless history shows that to be too little. */
    Optional<Change.OfMemory> memoryWithin(Memory perNode) {
        Change.OfMemory change = need.onAnyNode().memoryAtMost(perNode);
        return floor == null || job.effective().perNode(change).exceeds(floor) ? Optional.of(change) : Optional.empty();
    }

    /** The memory asked of each node, in words that show where the figure comes from. */
    String askedMemory() {
        MemoryRequest memory = Objects.requireNonNull(need.widestLayout().memory());
        String each = (job.request().memory() == null ? "the default " : "") + exactly(memory.amount());
        return switch (memory.kind()) {
            case PER_NODE -> each;
            case PER_CPU ->
                need.memory() + " (" + Plural.of(need.onAnyNode().unitsPerNode(), "CPU") + " at " + each + ")";
            case PER_GPU ->
                need.memory() + " (" + Plural.of(need.onAnyNode().unitsPerNode(), "GPU") + " at " + each + ")";
        };
    }

    private static String exactly(Memory amount) {
        return amount.mib() < 10_000 ? amount.option() : amount.toString();
    }
}
