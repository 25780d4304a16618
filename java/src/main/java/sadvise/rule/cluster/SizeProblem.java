package sadvise.rule.cluster;

import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import sadvise.cluster.EffectiveRequest;
import sadvise.cluster.EligibleNodes;
import sadvise.cluster.JobLimits;
import sadvise.cluster.NodeGroup;
import sadvise.cluster.NodeRequirement;
import sadvise.cluster.Qos;
import sadvise.job.Change;
import sadvise.job.Memory;
import sadvise.job.MemoryRequest;
import sadvise.job.Plural;
import sadvise.job.Request;
import sadvise.rule.FindingTopic;

/**
 * A way in which a request is too large for the nodes or the limits of one partition.
 *
 * @param candidates changes that may answer it, the smallest first
 */
record SizeProblem(FindingTopic topic, String message, List<? extends Change> candidates) {
    /** One each for CPUs, memory and nodes. */
    private static final int MOST_CHANGES = 3;

    static Optional<SizeProblem> first(ClusterRuleInputs inputs) {
        return inNodes(inputs)
                .or(() -> inputs.eligible().limits().stream().findFirst().flatMap(limits -> inLimits(inputs, limits)));
    }

    /** The least that makes the job fit with its tasks, its GPUs and the memory that it needs; empty if nothing does. */
    List<Change> smallestFix(ClusterRuleInputs inputs) {
        Request request = inputs.request();
        // With CPUs for each GPU and one thread of each core, Slurm 22.05 may not start a job that fits.
        boolean cpusFollowGpus = inputs.need().gpus() > 0
                && inputs.effective().cpus() > (long) inputs.effective().tasks() * request.taskCpus();
        return cpusFollowGpus && request.threadsPerCore() != null ? List.of() : fix(inputs, List.of());
    }

    private List<Change> fix(ClusterRuleInputs original, List<Change> earlier) {
        for (Change candidate : candidates) {
            List<Change> changes =
                    Stream.concat(earlier.stream(), Stream.of(candidate)).toList();
            if (earlier.stream()
                            .anyMatch(change -> change.option()
                                    .name()
                                    .equals(candidate.option().name()))
                    || EffectiveRequest.changesTasksOrGpus(original.request(), changes)) {
                continue;
            }
            ClusterRuleInputs after = ClusterRuleInputs.of(original.job().with(changes), original.floor());
            if (losesNeededMemory(original, after)) {
                continue;
            }
            List<Change> whole = first(after)
                    .map(next -> changes.size() < MOST_CHANGES ? next.fix(original, changes) : List.<Change>of())
                    .orElse(after.addsCpusToUnevenTasks() ? List.of() : changes);
            if (!whole.isEmpty()) {
                return whole;
            }
        }
        return List.of();
    }

    /** Fewer nodes must hold all the memory of the job, and each node what similar runs needed. */
    private static boolean losesNeededMemory(ClusterRuleInputs before, ClusterRuleInputs after) {
        Memory had = before.effective().totalMemory();
        Memory has = after.effective().totalMemory();
        Memory floor = before.floor();
        return had != null
                && has != null
                && had.exceeds(has)
                && (after.effective().nodes() < before.effective().nodes()
                        || (floor != null
                                && !has.dividedBy(after.effective().nodes()).exceeds(floor)));
    }

    private static Optional<SizeProblem> inNodes(ClusterRuleInputs inputs) {
        List<NodeGroup> nodes = EligibleNodes.candidates(inputs.request(), inputs.cluster());
        NodeRequirement need = inputs.need();
        EffectiveRequest effective = inputs.effective();
        if (nodes.isEmpty()) {
            return Optional.empty();
        }
        if (nodes.stream().noneMatch(need::hasCpus)) {
            int most = nodes.stream().mapToInt(need::usableCpus).max().orElseThrow();
            String unit = nodes.stream().allMatch(group -> need.usableCpus(group) == group.cpus())
                    ? ""
                    : " without hyperthreads";
            return of(
                    FindingTopic.CPUS,
                    need.cpus() + " CPUs on one node is more than any has; the largest has " + most + unit,
                    nodes.stream()
                            .map(need::usableCpus)
                            .distinct()
                            .sorted(Comparator.reverseOrder())
                            .flatMap(cpus -> cpusWithin(cpus, inputs)));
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
            return known ? of(FindingTopic.GPUS, message, Stream.empty()) : Optional.empty();
        }
        List<NodeGroup> fitting = nodes.stream().filter(need::fits).toList();
        if (fitting.isEmpty()) {
            Memory most = inputs.eligible().nodes().stream()
                    .map(NodeGroup::memory)
                    .max(Comparator.naturalOrder())
                    .orElseThrow();
            String message = Objects.requireNonNull(need.memory()).exceeds(most)
                    ? " is more than any node has; the largest has " + most + " usable"
                    : " or more, for all that it gets of a node, is more than that node has";
            return of(FindingTopic.MEMORY, inputs.askedMemory() + message, lessMemory(inputs));
        }
        int count = fitting.stream().mapToInt(NodeGroup::count).sum();
        if (effective.nodes() > count) {
            return of(
                    FindingTopic.NODES,
                    effective.nodes() + " nodes asked, but only " + count + " can hold this job",
                    Stream.concat(lessMemory(inputs), Stream.of(new Change.OfCount(Change.Count.NODES, count))));
        }
        long room = fitting.stream()
                .mapToLong(group -> (long) group.count() * roomForCpus(group, inputs))
                .sum();
        String message = effective.cpus() + " CPUs asked, but the nodes that can hold this job have room for " + room
                + " in all";
        return fitting.stream().allMatch(group -> group.cpus() > 0) && effective.cpus() > room
                ? of(FindingTopic.CPUS, message, lessMemory(inputs))
                : Optional.empty();
    }

    /** The most of the job's CPUs that one node can hold, with their memory and in whole tasks. */
    private static long roomForCpus(NodeGroup group, ClusterRuleInputs inputs) {
        MemoryRequest memory = inputs.effective().memory();
        long cpus = inputs.need().usableCpus(group);
        if (memory != null
                && memory.kind() == MemoryRequest.Kind.PER_CPU
                && inputs.cluster().scheduling().reservesMemory()) {
            cpus = Math.min(cpus, (long) group.memory().ratioTo(memory.amount()));
        }
        int perTask = inputs.request().taskCpus();
        return inputs.effective().cpus() == (long) inputs.effective().tasks() * perTask ? cpus - cpus % perTask : cpus;
    }

    /** For each kind of node the most memory that it takes, were the job spread over all the nodes that it may have. */
    private static Stream<Change.OfMemory> lessMemory(ClusterRuleInputs inputs) {
        MemoryRequest asked = inputs.effective().memory();
        if (asked == null || inputs.need().memory() == null) {
            return Stream.empty();
        }
        int nodes = Math.min(
                inputs.need().widestLayout().nodes(),
                Math.max(inputs.effective().nodes(), inputs.eligible().count()));
        NodeRequirement spread = NodeRequirement.of(inputs.request().onNodes(nodes), inputs.cluster());
        return inputs.eligible().nodes().stream()
                .map(group -> spread.on(group).memoryAtMost(group.memory()))
                .filter(change -> asked.amount().exceeds(change.memory().amount()))
                .distinct()
                .sorted(Comparator.comparing(change -> change.memory().amount(), Comparator.reverseOrder()));
    }

    private static Optional<SizeProblem> inLimits(ClusterRuleInputs inputs, JobLimits limits) {
        EffectiveRequest effective = inputs.effective();
        NodeRequirement need = inputs.need();
        Qos.Tres node = limits.perNode();
        Qos.Tres job = limits.perJob();
        String inPartition = " in partition " + limits.partition().name();
        String perNode = " a node" + inPartition;
        String perJob = " a job" + inPartition;
        Memory total = need.memory() == null ? null : effective.totalMemory();
        Memory each = need.memory();
        MemoryRequest option = effective.memory();
        if (each != null && option != null && option.kind() == MemoryRequest.Kind.PER_CPU && !effective.wholeNodes()) {
            // Slurm checks this limit before it rounds CPUs up to cores.
            each = option.amount().times(need.cpus());
        }
        if (node.memory() != null && each != null && each.exceeds(node.memory())) {
            return overLimit(
                    FindingTopic.MEMORY,
                    inputs.askedMemory(),
                    node.memory() + perNode,
                    inputs.memoryWithin(node.memory()).stream());
        }
        if (job.memory() != null && total != null && total.exceeds(job.memory())) {
            return overLimit(
                    FindingTopic.MEMORY,
                    total + " in all",
                    job.memory() + perJob,
                    inputs
                            .memoryWithin(
                                    job.memory().dividedBy(need.widestLayout().nodes()))
                            .stream());
        }
        if (job.nodes() != null && effective.nodes() > job.nodes()) {
            return overLimit(
                    FindingTopic.NODES,
                    effective.nodes() + " nodes",
                    job.nodes() + inPartition,
                    Stream.of(new Change.OfCount(Change.Count.NODES, job.nodes())));
        }
        if (node.cpus() != null && need.cpus() > node.cpus()) {
            return overLimit(
                    FindingTopic.CPUS, need.cpus() + " CPUs", node.cpus() + perNode, cpusWithin(node.cpus(), inputs));
        }
        if (job.cpus() != null && effective.cpus() > job.cpus()) {
            return overLimit(
                    FindingTopic.CPUS,
                    effective.cpus() + " CPUs",
                    job.cpus() + perJob,
                    effective.tasks() == 1 ? cpusWithin(job.cpus(), inputs) : Stream.empty());
        }
        if (node.gpus() != null && need.gpus() > node.gpus()) {
            return overLimit(FindingTopic.GPUS, Plural.of(need.gpus(), "GPU"), node.gpus() + perNode, Stream.empty());
        }
        if (job.gpus() != null && effective.gpus() > job.gpus()) {
            return overLimit(
                    FindingTopic.GPUS, Plural.of(effective.gpus(), "GPU"), job.gpus() + perJob, Stream.empty());
        }
        return Optional.empty();
    }

    private static Optional<SizeProblem> overLimit(
            FindingTopic topic, String asked, String limit, Stream<? extends Change> candidates) {
        return of(topic, asked + " is over the limit of " + limit, candidates);
    }

    /** Fewer CPUs for each task, so that the tasks of a node fit so many. */
    private static Stream<Change> cpusWithin(int most, ClusterRuleInputs inputs) {
        int perTask = most / inputs.need().widestLayout().tasksPerNode();
        return perTask >= 1 && perTask < inputs.request().taskCpus()
                ? Stream.of(new Change.OfCount(Change.Count.CPUS_PER_TASK, perTask))
                : Stream.empty();
    }

    private static Optional<SizeProblem> of(FindingTopic topic, String message, Stream<? extends Change> candidates) {
        return Optional.of(new SizeProblem(topic, message, candidates.toList()));
    }
}
