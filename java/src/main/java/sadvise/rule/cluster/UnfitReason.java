package sadvise.rule.cluster;

import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sadvise.cluster.EffectiveRequest;
import sadvise.cluster.EligibleNodes;
import sadvise.cluster.JobLimits;
import sadvise.cluster.NodeGroup;
import sadvise.cluster.NodeRequirement;
import sadvise.cluster.Qos;
import sadvise.job.ArrayRequest;
import sadvise.job.Change;
import sadvise.job.Durations;
import sadvise.job.Memory;
import sadvise.job.Plural;
import sadvise.job.Request;
import sadvise.job.TimeLimit;
import sadvise.rule.FindingTopic;

/**
 * One reason why a request can never start in a partition.
 *
 * @param fix the option that would just pass, where one does
 */
record UnfitReason(
        FindingTopic topic, String message, @Nullable Change fix) {

    /** Why a request for one partition at most cannot start: its time, the first problem with its size, and its array. */
    static List<UnfitReason> find(ClusterRuleInputs inputs) {
        Optional<JobLimits> limits = inputs.eligible().limits().stream().findFirst();
        Optional<UnfitReason> size = inNodes(inputs).or(() -> limits.flatMap(each -> inLimits(inputs, each)));
        return Stream.of(limits.flatMap(each -> inTime(inputs.request(), each)), size, inArray(inputs))
                .flatMap(Optional::stream)
                .toList();
    }

    private static Optional<UnfitReason> inArray(ClusterRuleInputs inputs) {
        ArrayRequest array = inputs.request().array();
        Integer size = inputs.cluster().scheduling().maxArraySize();
        return array == null || size == null || size < 1 || array.highest() < size
                ? Optional.empty()
                : of(
                        FindingTopic.ARRAY,
                        "index " + array.highest() + " is over the " + (size - 1)
                                + " that the cluster's MaxArraySize allows; give each task several inputs, or submit several arrays",
                        null);
    }

    private static Optional<UnfitReason> inTime(Request request, JobLimits limits) {
        TimeLimit least = request.timeMin() != null ? request.timeMin() : request.time();
        Duration max = limits.time();
        if (least == null || max == null) {
            return Optional.empty();
        }
        Duration asked = least.length();
        // Slurm gives a job that asks for no limit the partition's own.
        if (asked == null || asked.compareTo(max) <= 0) {
            return Optional.empty();
        }
        return of(
                FindingTopic.TIME,
                Durations.format(asked) + " is over the " + Durations.format(max) + " that " + limits.timeSource()
                        + " allows, so the job would never start",
                request.timeMin() == null ? new Change.OfTime(max) : null);
    }

    private static Optional<UnfitReason> inNodes(ClusterRuleInputs inputs) {
        List<NodeGroup> nodes = EligibleNodes.candidates(inputs.request(), inputs.cluster());
        NodeRequirement need = inputs.need();
        EffectiveRequest effective = inputs.effective();
        if (nodes.isEmpty()) {
            return Optional.empty();
        }
        if (nodes.stream().noneMatch(need::hasCpus)) {
            int most = nodes.stream().mapToInt(NodeGroup::cpus).max().orElseThrow();
            return of(
                    FindingTopic.CPUS,
                    need.cpus() + " CPUs on one node is more than any has; the largest has " + most,
                    cpusWithin(most, inputs));
        }
        if (inputs.eligible().nodes().isEmpty()) {
            int most = nodes.stream()
                    .filter(need::hasCpus)
                    .mapToInt(group -> group.gpuCount(need.gpuType()))
                    .max()
                    .orElseThrow();
            String gpus = Plural.of(need.gpus(), (need.gpuType() + " GPU").strip());
            // Saved output often leaves out GPUs, so a cluster that shows none anywhere proves nothing.
            boolean known = inputs.cluster().nodes().stream()
                    .anyMatch(group -> !group.gpus().isEmpty());
            String message = "no node on offer has " + gpus + (most > 0 ? "; the most is " + most : "");
            return known ? of(FindingTopic.GPUS, message, null) : Optional.empty();
        }
        List<NodeGroup> fitting = nodes.stream().filter(need::fits).toList();
        if (fitting.isEmpty()) {
            Memory most = inputs.eligible().nodes().stream()
                    .map(NodeGroup::memory)
                    .max(Comparator.naturalOrder())
                    .orElseThrow();
            return of(
                    FindingTopic.MEMORY,
                    inputs.askedMemory() + " is more than any node has; the largest has " + most + " usable",
                    inputs.memoryWithin(most).orElse(null));
        }
        int count = fitting.stream().mapToInt(NodeGroup::count).sum();
        if (effective.nodes() > count) {
            return of(
                    FindingTopic.NODES,
                    effective.nodes() + " nodes asked, but only " + count + " can hold this job",
                    new Change.OfCount(Change.Count.NODES, count));
        }
        long cpus = fitting.stream()
                .mapToLong(group -> (long) group.count() * group.cpus())
                .sum();
        String message =
                effective.cpus() + " CPUs asked, but the nodes that can hold this job have " + cpus + " in all";
        return cpus > 0 && effective.cpus() > cpus ? of(FindingTopic.CPUS, message, null) : Optional.empty();
    }

    private static Optional<UnfitReason> inLimits(ClusterRuleInputs inputs, JobLimits limits) {
        EffectiveRequest effective = inputs.effective();
        NodeRequirement need = inputs.need();
        Qos.Tres node = limits.perNode();
        Qos.Tres job = limits.perJob();
        String inPartition = " in partition " + limits.partition().name();
        String perNode = " a node" + inPartition;
        String perJob = " a job" + inPartition;
        Memory total = effective.totalMemory();
        if (node.memory() != null && need.memory() != null && need.memory().exceeds(node.memory())) {
            Change fix = inputs.memoryWithin(node.memory()).orElse(null);
            return overLimit(FindingTopic.MEMORY, inputs.askedMemory(), node.memory() + perNode, fix);
        }
        if (job.memory() != null && total != null && total.exceeds(job.memory())) {
            Change fix = inputs.memoryWithin(
                            job.memory().dividedBy(need.widestLayout().nodes()))
                    .orElse(null);
            return overLimit(FindingTopic.MEMORY, total + " in all", job.memory() + perJob, fix);
        }
        if (job.nodes() != null && effective.nodes() > job.nodes()) {
            Change fix = new Change.OfCount(Change.Count.NODES, job.nodes());
            return overLimit(FindingTopic.NODES, effective.nodes() + " nodes", job.nodes() + inPartition, fix);
        }
        if (node.cpus() != null && need.cpus() > node.cpus()) {
            Change fix = cpusWithin(node.cpus(), inputs);
            return overLimit(FindingTopic.CPUS, need.cpus() + " CPUs", node.cpus() + perNode, fix);
        }
        if (job.cpus() != null && effective.cpus() > job.cpus()) {
            Change fix = effective.tasks() == 1 ? cpusWithin(job.cpus(), inputs) : null;
            return overLimit(FindingTopic.CPUS, effective.cpus() + " CPUs", job.cpus() + perJob, fix);
        }
        if (node.gpus() != null && need.gpus() > node.gpus()) {
            return overLimit(FindingTopic.GPUS, Plural.of(need.gpus(), "GPU"), node.gpus() + perNode, null);
        }
        if (job.gpus() != null && effective.gpus() > job.gpus()) {
            return overLimit(FindingTopic.GPUS, Plural.of(effective.gpus(), "GPU"), job.gpus() + perJob, null);
        }
        return Optional.empty();
    }

    private static Optional<UnfitReason> overLimit(
            FindingTopic topic, String asked, String limit, @Nullable Change fix) {
        return of(topic, asked + " is over the limit of " + limit, fix);
    }

    private static @Nullable Change cpusWithin(int most, ClusterRuleInputs inputs) {
        Request request = inputs.request();
        int perTask = request.taskCpus();
        int tasks = inputs.need().cpus() / Math.max(1, perTask);
        if (perTask > 1 && tasks > 0 && most >= tasks) {
            return new Change.OfCount(Change.Count.CPUS_PER_TASK, most / tasks);
        }
        if (perTask != 1 || most < 1) {
            return null;
        }
        if (request.ntasks() != null) {
            return new Change.OfCount(
                    Change.Count.NTASKS, most * inputs.need().widestLayout().nodes());
        }
        return request.ntasksPerNode() != null ? new Change.OfCount(Change.Count.NTASKS_PER_NODE, most) : null;
    }

    private static Optional<UnfitReason> of(FindingTopic topic, String message, @Nullable Change fix) {
        return Optional.of(new UnfitReason(topic, message, fix));
    }
}
