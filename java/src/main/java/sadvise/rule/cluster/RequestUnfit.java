package sadvise.rule.cluster;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import sadvise.cluster.Cluster;
import sadvise.cluster.EligibleNodes;
import sadvise.cluster.Partition;
import sadvise.job.Change;
import sadvise.job.Request;
import sadvise.job.SlurmOption;
import sadvise.rule.Finding;
import sadvise.rule.FindingTopic;
import sadvise.rule.JobOnCluster;
import sadvise.rule.Rule;
import sadvise.rule.Severity;

/** A request that no node or limit can hold is refused, or worse, accepted and left pending for ever. */
final class RequestUnfit implements Rule<ClusterRuleInputs> {
    @Override
    public String name() {
        return "request-unfit";
    }

    @Override
    public List<Finding> check(ClusterRuleInputs inputs) {
        Request request = inputs.request();
        Cluster cluster = inputs.cluster();
        if (!request.reservation().isEmpty()) {
            return List.of();
        }
        List<UnfitReason> reasons = reasons(inputs);
        if (reasons.isEmpty()) {
            return List.of();
        }
        Optional<Partition> other = cluster.partitions().stream()
                .filter(p -> p.access().admits(inputs.job().submission().user(), request)
                        && suits(p, inputs)
                        && reasonsIn(p, inputs).isEmpty())
                .min(Comparator.comparing(p -> !p.isDefault()));
        return reasons.stream().map(reason -> finding(reason, other)).toList();
    }

    /** None if any of the partitions that it names can run it. */
    private static List<UnfitReason> reasons(ClusterRuleInputs inputs) {
        List<String> named = inputs.request().partitions();
        Cluster cluster = inputs.cluster();
        List<Partition> partitions = cluster.partitionsFor(inputs.request());
        if (partitions.isEmpty() && !named.isEmpty() && !cluster.partitions().isEmpty()) {
            if (cluster.partitions().stream()
                    .anyMatch(partition -> named.stream().anyMatch(partition::mayBeNamed))) {
                return List.of();
            }
            return List.of(new UnfitReason(
                    FindingTopic.REQUEST, "there is no partition " + String.join(" or ", named), List.of()));
        }
        if (partitions.isEmpty() || (partitions.size() == 1 && named.size() <= 1)) {
            return UnfitReason.find(inputs);
        }
        List<List<UnfitReason>> each = partitions.stream()
                .map(partition -> reasonsIn(partition, inputs))
                .toList();
        return each.stream().anyMatch(List::isEmpty) ? List.of() : each.get(0);
    }

    private Finding finding(UnfitReason reason, Optional<Partition> other) {
        String message = reason.message()
                + other.map(p -> "; partition " + p.name() + " can run it")
                        .orElse(
                                reason.isOfCounts() && reason.fix().isEmpty()
                                        ? "; sadvise finds no change that keeps its tasks and GPUs"
                                        : "");
        List<Change> fix = other.isPresent()
                ? List.of(new Change.Other(
                        new SlurmOption("partition", other.get().name())))
                : reason.fix();
        return Finding.of(name(), Severity.ERROR, reason.topic(), message, 1).suggesting(fix);
    }

    /** A job with no GPUs is not sent to a partition of GPU nodes, nor any job to one whose nodes are unknown. */
    private static boolean suits(Partition partition, ClusterRuleInputs inputs) {
        Cluster cluster = inputs.cluster();
        return cluster.nodes().isEmpty()
                || EligibleNodes.candidates(in(partition, inputs), cluster).stream()
                        .anyMatch(group ->
                                inputs.need().gpus() > 0 || group.gpus().isEmpty());
    }

    private static List<UnfitReason> reasonsIn(Partition partition, ClusterRuleInputs inputs) {
        JobOnCluster now = inputs.job();
        return UnfitReason.find(ClusterRuleInputs.of(
                JobOnCluster.of(now.submission().withRequest(in(partition, inputs)), now.cluster(), now.ruleSettings()),
                inputs.floor()));
    }

    private static Request in(Partition partition, ClusterRuleInputs inputs) {
        return inputs.request().toBuilder()
                .partitions(List.of(partition.name()))
                .build();
    }
}
