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

    /** The obstacles to a request that may run in one partition at most: its time, the first that its size meets, and its array. */
    static List<UnfitReason> find(ClusterRuleInputs fit) {
        Optional<JobLimits> limits = fit.eligible().limits().stream().findFirst();
        Optional<UnfitReason> size = inNodes(fit).or(() -> limits.flatMap(each -> inLimits(fit, each)));
        return Stream.of(limits.flatMap(each -> inTime(fit.job().request(), each)), size, inArray(fit))
                .flatMap(Optional::stream)
                .toList();
    }

    private static Optional<UnfitReason> inArray(ClusterRuleInputs fit) {
        ArrayRequest array = fit.job().request().array();
        Integer size = fit.job().cluster().scheduling().maxArraySize();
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

    private static Optional<UnfitReason> inNodes(ClusterRuleInputs fit) {
        List<NodeGroup> nodes =
                EligibleNodes.candidates(fit.job().request(), fit.job().cluster());
        NodeRequirement need = fit.need();
        EffectiveRequest effective = fit.job().effective();
        if (nodes.isEmpty()) {
            return Optional.empty();
        }
        if (nodes.stream().noneMatch(need::hasCpus)) {
            int most = nodes.stream().mapToInt(NodeGroup::cpus).max().orElseThrow();
            return of(
                    FindingTopic.CPUS,
                    need.cpus() + " CPUs on one node is more than any has; the largest has " + most,
                    cpusWithin(most, fit));
        }
        if (fit.eligible().nodes().isEmpty()) {
            int most = nodes.stream()
                    .filter(need::hasCpus)
                    .mapToInt(group -> group.gpuCount(need.gpuType()))
                    .max()
                    .orElseThrow();
            String gpus = Plural.of(need.gpus(), (need.gpuType() + " GPU").strip());
            // Saved output often leaves out GPUs, so a cluster that shows none anywhere proves nothing.
            boolean known = fit.job().cluster().nodes().stream()
                    .anyMatch(group -> !group.gpus().isEmpty());
            return known
                    ? of(
                            FindingTopic.GPUS,
                            "no node on offer has " + gpus + (most > 0 ? "; the most is " + most : ""),
                            null)
                    : Optional.empty();
        }
        List<NodeGroup> fitting = nodes.stream().filter(need::fits).toList();
        if (fitting.isEmpty()) {
            Memory most = fit.eligible().nodes().stream()
                    .map(NodeGroup::memory)
                    .max(Comparator.naturalOrder())
                    .orElseThrow();
            return of(
                    FindingTopic.MEMORY,
                    fit.askedMemory() + " is more than any node has; the largest has " + most + " usable",
                    fit.memoryWithin(most).orElse(null));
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
        return cpus > 0 && effective.cpus() > cpus
                ? of(
                        FindingTopic.CPUS,
                        effective.cpus() + " CPUs asked, but the nodes that can hold this job have " + cpus + " in all",
                        null)
                : Optional.empty();
    }

    private static Optional<UnfitReason> inLimits(ClusterRuleInputs fit, JobLimits limits) {
        EffectiveRequest effective = fit.job().effective();
        NodeRequirement need = fit.need();
        Qos.Tres node = limits.perNode();
        Qos.Tres job = limits.perJob();
        String inPartition = " in partition " + limits.partition().name();
        Memory total = effective.totalMemory();
        if (node.memory() != null && need.memory() != null && need.memory().exceeds(node.memory())) {
            return of(
                    FindingTopic.MEMORY,
                    fit.askedMemory() + " is over the limit of " + node.memory() + " a node" + inPartition,
                    fit.memoryWithin(node.memory()).orElse(null));
        }
        if (job.memory() != null && total != null && total.exceeds(job.memory())) {
            return of(
                    FindingTopic.MEMORY,
                    total + " in all is over the limit of " + job.memory() + " a job" + inPartition,
                    fit.memoryWithin(job.memory().dividedBy(need.widestLayout().nodes()))
                            .orElse(null));
        }
        if (job.nodes() != null && effective.nodes() > job.nodes()) {
            return of(
                    FindingTopic.NODES,
                    effective.nodes() + " nodes is over the limit of " + job.nodes() + inPartition,
                    new Change.OfCount(Change.Count.NODES, job.nodes()));
        }
        if (node.cpus() != null && need.cpus() > node.cpus()) {
            return of(
                    FindingTopic.CPUS,
                    need.cpus() + " CPUs is over the limit of " + node.cpus() + " a node" + inPartition,
                    cpusWithin(node.cpus(), fit));
        }
        if (job.cpus() != null && effective.cpus() > job.cpus()) {
            return of(
                    FindingTopic.CPUS,
                    effective.cpus() + " CPUs is over the limit of " + job.cpus() + " a job" + inPartition,
                    effective.tasks() == 1 ? cpusWithin(job.cpus(), fit) : null);
        }
        if (node.gpus() != null && need.gpus() > node.gpus()) {
            return of(
                    FindingTopic.GPUS,
                    Plural.of(need.gpus(), "GPU") + " is over the limit of " + node.gpus() + " a node" + inPartition,
                    null);
        }
        if (job.gpus() != null && effective.gpus() > job.gpus()) {
            return of(
                    FindingTopic.GPUS,
                    Plural.of(effective.gpus(), "GPU") + " is over the limit of " + job.gpus() + " a job" + inPartition,
                    null);
        }
        return Optional.empty();
    }

    private static @Nullable Change cpusWithin(int most, ClusterRuleInputs fit) {
        Request request = fit.job().request();
        int perTask = request.taskCpus();
        int tasks = fit.need().cpus() / Math.max(1, perTask);
        if (perTask > 1 && tasks > 0 && most >= tasks) {
            return new Change.OfCount(Change.Count.CPUS_PER_TASK, most / tasks);
        }
        if (perTask != 1 || most < 1) {
            return null;
        }
        if (request.ntasks() != null) {
            return new Change.OfCount(
                    Change.Count.NTASKS, most * fit.need().widestLayout().nodes());
        }
        return request.ntasksPerNode() != null ? new Change.OfCount(Change.Count.NTASKS_PER_NODE, most) : null;
    }

    private static Optional<UnfitReason> of(FindingTopic topic, String message, @Nullable Change limit) {
        return Optional.of(new UnfitReason(topic, message, limit));
    }
}
