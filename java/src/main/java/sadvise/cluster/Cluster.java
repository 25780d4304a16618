package sadvise.cluster;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import sadvise.job.Memory;
import sadvise.job.Request;

/** A cluster as far as it is known. Saved output may describe nodes without partitions, or the reverse. */
public record Cluster(
        String name,
        List<NodeGroup> nodes,
        List<Partition> partitions,
        List<Qos> qos,
        SchedulingConfig scheduling,
        AccountingConfig accounting) {
    public static final Cluster UNKNOWN =
            new Cluster("", List.of(), List.of(), List.of(), SchedulingConfig.UNKNOWN, AccountingConfig.UNKNOWN);

    public Cluster {
        nodes = List.copyOf(nodes);
        partitions = List.copyOf(partitions);
        qos = List.copyOf(qos);
    }

    /** The same, with the sizes that a site states for its GPU types, by their names in lower case. */
    public Cluster withGpuMemory(Map<String, Memory> sizes) {
        return sizes.isEmpty()
                ? this
                : new Cluster(
                        name,
                        nodes.stream().map(group -> group.withGpuMemory(sizes)).toList(),
                        partitions,
                        qos,
                        scheduling,
                        accounting);
    }

    public Optional<Partition> partition(String wanted) {
        return partitions.stream().filter(p -> p.name().equals(wanted)).findFirst();
    }

    public Optional<Qos> qos(String wanted) {
        return qos.stream().filter(q -> q.name().equals(wanted)).findFirst();
    }

    /** Whether a request is sure to run here, and not on another cluster that {@code --clusters} names. */
    public boolean isSoleTargetOf(Request request) {
        return request.clusters().stream().allMatch(name::equalsIgnoreCase);
    }

    /** The most CPUs that Slurm may give a request for one. */
    public int mostCpusPerCore(Request request) {
        return scheduling.cpus().unit() == CpuPolicy.Unit.CPU
                ? 1
                : EligibleNodes.candidates(request, this).stream()
                        .mapToInt(NodeGroup::threadsPerCore)
                        .max()
                        .orElse(1);
    }

    /** False only for a request that is sure to run elsewhere. */
    public boolean mayRun(Request request) {
        return name.isEmpty()
                || request.clusters().isEmpty()
                || request.clusters().stream()
                        .anyMatch(each -> each.equalsIgnoreCase(name) || each.equalsIgnoreCase("all"));
    }

    /** Whether a user's default account or QOS could change what a request is allowed. */
    public boolean dependsOnAssociations() {
        return partitions.stream().anyMatch(p -> p.access().restrictsAccountOrQos())
                || qos.stream().anyMatch(Qos::hasLimits);
    }

    /** The partitions that a request may run in: those it names, or else the default one. */
    public List<Partition> partitionsFor(Request request) {
        if (request.partitions().isEmpty()) {
            return partitions.stream().filter(Partition::isDefault).toList();
        }
        return partitions.stream()
                .filter(p -> request.partitions().contains(p.name()))
                .toList();
    }

    /** The names that a request gives, known to the cluster or not, or else that of the default partition. */
    public List<String> partitionNamesFor(Request request) {
        return request.partitions().isEmpty()
                ? partitionsFor(request).stream().map(Partition::name).toList()
                : request.partitions();
    }
}
