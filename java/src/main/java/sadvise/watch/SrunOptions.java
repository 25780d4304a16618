package sadvise.watch;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import sadvise.cluster.Cluster;
import sadvise.cluster.NodeGroup;
import sadvise.cluster.Partition;
import sadvise.cluster.PartitionAccess;
import sadvise.job.Durations;
import sadvise.job.Memory;
import sadvise.job.Rounding;
import sadvise.job.SlurmOption;

/** The options of an interactive job that would hold work seen on a login node. */
final class SrunOptions {
    private static final double MEMORY_MARGIN = 1.5;
    private static final Memory LEAST_MEMORY = Memory.ofGib(1);
    private static final Duration LEAST_TIME = Duration.ofHours(2);

    private SrunOptions() {}

    /** @param wanted the site's partition for such work; empty for the default one, or else any open one that fits */
    static List<SlurmOption> fitting(double cores, Memory peak, Duration soFar, Cluster cluster, String wanted) {
        int cpus = Math.max(1, (int) Math.ceil(cores - 0.2));
        Memory memory = Rounding.up(peak.times(MEMORY_MARGIN).max(LEAST_MEMORY));
        Duration time =
                Rounding.up(soFar.multipliedBy(4).compareTo(LEAST_TIME) > 0 ? soFar.multipliedBy(4) : LEAST_TIME);
        Optional<Partition> partition = wanted.isEmpty() ? choose(cluster, peak) : cluster.partition(wanted);
        if (partition.isPresent()) {
            Duration longest = partition.get().maxTime();
            time = longest != null && longest.compareTo(time) < 0 ? longest : time;
            Optional<NodeGroup> node = largestNode(cluster, partition.get());
            if (node.isPresent() && node.get().cpus() > 0) {
                cpus = Math.min(cpus, node.get().cpus());
                memory = memory.min(Rounding.down(node.get().memory()));
            }
        }
        List<SlurmOption> options = new ArrayList<>();
        String name =
                partition.map(found -> found.isDefault() ? "" : found.name()).orElse(wanted);
        if (!name.isEmpty()) {
            options.add(new SlurmOption("partition", name));
        }
        options.add(new SlurmOption("cpus-per-task", Integer.toString(cpus)));
        options.add(new SlurmOption("mem", memory.option()));
        options.add(new SlurmOption("time", Durations.format(time)));
        return options;
    }

    private static Optional<Partition> choose(Cluster cluster, Memory peak) {
        return cluster.partitions().stream()
                .filter(partition -> partition.isDefault() || partition.access().equals(PartitionAccess.OPEN))
                .min(Comparator.comparing((Partition partition) -> largestNode(cluster, partition)
                                .filter(node -> node.memory().exceeds(peak))
                                .isEmpty())
                        .thenComparing(partition -> !partition.isDefault()));
    }

    private static Optional<NodeGroup> largestNode(Cluster cluster, Partition partition) {
        return cluster.nodes().stream()
                .filter(node -> node.partitions().contains(partition.name())
                        && !node.memory().isZero())
                .max(Comparator.comparing(NodeGroup::memory));
    }
}
