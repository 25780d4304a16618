package sadvise.rule.cluster;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import sadvise.cluster.NodeGroup;
import sadvise.cluster.NodeRequirement;
import sadvise.job.Change;
import sadvise.job.Memory;
import sadvise.job.Plural;
import sadvise.job.Request;
import sadvise.job.SlurmOption;
import sadvise.rule.Finding;
import sadvise.rule.FindingTopic;
import sadvise.rule.Rule;
import sadvise.rule.Severity;

/** A job takes so much of a GPU node's CPUs or memory that no other job could use the GPUs that it leaves. */
final class GpusStranded implements Rule<ClusterRuleInputs> {
    /** A GPU is of use to another job if this much of its even share of the node is left. */
    private static final double USABLE_SHARE = 0.5;

    @Override
    public String name() {
        return "gpus-stranded";
    }

    @Override
    public List<Finding> check(ClusterRuleInputs inputs) {
        NodeRequirement need = inputs.need();
        List<NodeGroup> nodes =
                inputs.eligible().nodes().stream().filter(need::fits).toList();
        if (need.gpus() == 0 || nodes.isEmpty() || inputs.effective().wholeNodes()) {
            return List.of();
        }
        return Stream.concat(byCpus(inputs, nodes).stream(), byMemory(inputs, nodes).stream())
                .toList();
    }

    private Optional<Finding> byCpus(ClusterRuleInputs inputs, List<NodeGroup> nodes) {
        NodeRequirement need = inputs.need();
        return Loss.least(nodes, need.gpus(), need.cpus(), need::usableCpus).map(loss -> {
            Request request = inputs.request();
            int perTask = (int) loss.share / need.widestLayout().tasksPerNode();
            List<Change> fewer = request.cpusPerGpu() != null
                    ? List.of(new Change.Other(
                            new SlurmOption("cpus-per-gpu", Long.toString(Math.max(1, loss.share / need.gpus())))))
                    : perTask > 0 && perTask < request.taskCpus()
                            ? List.of(new Change.OfCount(Change.Count.CPUS_PER_TASK, perTask))
                            : List.of();
            // Memory for each CPU goes with the CPUs.
            Memory floor = inputs.floor();
            Memory left = inputs.job().with(fewer).effective().memoryPerNode();
            return finding(FindingTopic.CPUS, Plural.of(need.cpus(), "CPU"), Long.toString(loss.share), need, loss)
                    .suggesting(floor == null || left == null || left.exceeds(floor) ? fewer : List.of());
        });
    }

    private Optional<Finding> byMemory(ClusterRuleInputs inputs, List<NodeGroup> nodes) {
        NodeRequirement need = inputs.need();
        Memory asked = need.memory();
        if (asked == null || !inputs.cluster().scheduling().reservesMemory()) {
            return Optional.empty();
        }
        return Loss.least(
                        nodes, need.gpus(), asked.mib(), group -> group.memory().mib())
                .flatMap(loss -> inputs.memoryWithin(Memory.ofMib(loss.share))
                        .map(change -> finding(
                                        FindingTopic.MEMORY,
                                        inputs.askedMemory(),
                                        Memory.ofMib(loss.share).toString(),
                                        need,
                                        loss)
                                .suggesting(List.of(change))));
    }

    private Finding finding(FindingTopic topic, String asked, String share, NodeRequirement need, Loss loss) {
        String message =
                asked + " with " + Plural.of(need.gpus(), "GPU") + " would leave " + loss.stranded + " of a node's "
                        + loss.gpus + " GPUs with too little for another job; its share of the node is " + share;
        return Finding.of(name(), Severity.WARNING, topic, message, loss.stranded / (double) loss.gpus);
    }

    /**
     * What a job does to one kind of node.
     *
     * @param share the part of the node's CPUs or MiB that goes with the job's GPUs
     */
    private record Loss(int stranded, int gpus, long share) {
        /** On the kind of node where it strands the fewest GPUs; empty if that is none. */
        static Optional<Loss> least(List<NodeGroup> nodes, int askedGpus, long asked, ToLongFunction<NodeGroup> size) {
            return nodes.stream()
                    .map(group -> {
                        int gpus = group.gpuCount("");
                        long has = size.applyAsLong(group);
                        int usable = has == 0 ? gpus : (int) ((has - asked) / (USABLE_SHARE * has / gpus));
                        return new Loss(Math.max(0, gpus - askedGpus - usable), gpus, has * askedGpus / gpus);
                    })
                    .min(Comparator.comparingInt(Loss::stranded).thenComparingLong(Loss::share))
                    .filter(loss -> loss.stranded > 0);
        }
    }
}
