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
    public List<Finding> check(ClusterRuleInputs fit) {
        Request request = fit.job().request();
        Cluster cluster = fit.job().cluster();
        if (!request.reservation().isEmpty()) {
            return List.of();
        }
        List<UnfitReason> obstacles = reasons(fit);
        if (obstacles.isEmpty()) {
            return List.of();
        }
        Optional<Partition> other = cluster.partitions().stream()
                .filter(p -> p.access().admits(fit.job().submission().user(), request)
                        && suits(p, fit)
                        && reasonsIn(p, fit).isEmpty())
                .min(Comparator.comparing(p -> !p.isDefault()));
        return obstacles.stream().map(obstacle -> finding(obstacle, other)).toList();
    }

    /** None if any of the partitions that it names can run it. */
    private static List<UnfitReason> reasons(ClusterRuleInputs fit) {
        List<String> named = fit.job().request().partitions();
        Cluster cluster = fit.job().cluster();
        List<Partition> partitions = cluster.partitionsFor(fit.job().request());
        if (partitions.isEmpty() && !named.isEmpty() && !cluster.partitions().isEmpty()) {
            return List.of(
                    new UnfitReason(FindingTopic.REQUEST, "there is no partition " + String.join(" or ", named), null));
        }
        if (partitions.isEmpty() || (partitions.size() == 1 && named.size() <= 1)) {
            return UnfitReason.find(fit);
        }
        List<List<UnfitReason>> each =
                partitions.stream().map(partition -> reasonsIn(partition, fit)).toList();
        return each.stream().anyMatch(List::isEmpty) ? List.of() : each.get(0);
    }

    private Finding finding(UnfitReason obstacle, Optional<Partition> other) {
        Change limit = obstacle.fix();
        if (other.isPresent()) {
            String message = obstacle.message() + "; partition " + other.get().name() + " can run it";
            return Finding.of(
                    name(),
                    Severity.ERROR,
                    obstacle.topic(),
                    message,
                    1,
                    new Change.Other(new SlurmOption("partition", other.get().name())));
        }
        return Finding.of(name(), Severity.ERROR, obstacle.topic(), obstacle.message(), 1)
                .suggesting(limit == null ? List.of() : List.of(limit));
    }

    /** A job with no GPUs is not sent to a partition of GPU nodes, nor any job to one whose nodes are unknown. */
    private static boolean suits(Partition partition, ClusterRuleInputs fit) {
        Cluster cluster = fit.job().cluster();
        return cluster.nodes().isEmpty()
                || EligibleNodes.candidates(in(partition, fit), cluster).stream()
                        .anyMatch(group -> fit.need().gpus() > 0 || group.gpus().isEmpty());
    }

    private static List<UnfitReason> reasonsIn(Partition partition, ClusterRuleInputs fit) {
        JobOnCluster now = fit.job();
        return UnfitReason.find(ClusterRuleInputs.of(
                JobOnCluster.of(now.submission().withRequest(in(partition, fit)), now.cluster(), now.ruleSettings()),
                fit.floor()));
    }

    private static Request in(Partition partition, ClusterRuleInputs fit) {
        return fit.job().request().toBuilder()
                .partitions(List.of(partition.name()))
                .build();
    }
}
