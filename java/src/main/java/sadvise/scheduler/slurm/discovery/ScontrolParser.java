package sadvise.scheduler.slurm.discovery;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sadvise.cluster.Partition;
import sadvise.cluster.PartitionAccess;
import sadvise.cluster.PartitionTerms;
import sadvise.job.Memory;
import sadvise.scheduler.slurm.text.Gres;
import sadvise.scheduler.slurm.text.SlurmValues;

/** Reads the nodes, partitions and configuration that scontrol shows, on one line each or on several. */
final class ScontrolParser {
    private static final Pattern CONFIG_LINE = Pattern.compile("([A-Za-z][\\w\\[\\]]*+) ++=(?: (.*))?");
    /** Any file may have lines like scontrol's, but not with these names. */
    private static final Pattern SLURM_SETTING = Pattern.compile("ClusterName|(?:SelectType|JobAcct|.*MemPer).*");

    private static final Pattern FREE_TEXT = Pattern.compile("\\s(?:Reason|Comment|Extra)=");

    /** Under {@code --clusters}, Slurm's commands print this above each cluster's output. */
    private static final String CLUSTER_HEADING = "CLUSTER: ";

    private final ClusterBuilder into;
    private final String source;
    private boolean foundAny;
    private int incomplete;

    ScontrolParser(ClusterBuilder into, String source) {
        this.into = into;
        this.source = source;
    }

    /** Reads what is scontrol's, and returns the other lines. */
    List<String> read(List<String> lines) {
        List<String> others = new ArrayList<>();
        StringBuilder entry = new StringBuilder();
        for (String line : lines) {
            String text = line.strip();
            Matcher config = CONFIG_LINE.matcher(text);
            if (text.startsWith("NodeName=") || text.startsWith("PartitionName=")) {
                finish(entry);
                entry.append(text);
            } else if (text.startsWith(CLUSTER_HEADING)) {
                into.nameCluster(text.substring(CLUSTER_HEADING.length()).strip());
            } else if (config.matches()) {
                finish(entry);
                String name = config.group(1);
                into.config()
                        .put(
                                name,
                                Objects.requireNonNullElse(config.group(2), "").strip());
                if (name.equals("ClusterName")) {
                    into.nameCluster(
                            Objects.requireNonNullElse(config.group(2), "").strip());
                }
                foundAny |= SLURM_SETTING.matcher(name).matches();
            } else if (!entry.isEmpty() && text.contains("=") && !text.contains("|")) {
                entry.append(' ').append(text);
            } else {
                others.add(line);
            }
        }
        finish(entry);
        if (incomplete > 0) {
            into.note(
                    source,
                    "left out " + incomplete
                            + (incomplete == 1
                                    ? " node or partition whose entry is"
                                    : " nodes or partitions whose entries are")
                            + " incomplete");
        }
        return others;
    }

    boolean foundAny() {
        return foundAny;
    }

    private void finish(StringBuilder entry) {
        if (entry.isEmpty()) {
            return;
        }
        Matcher free = FREE_TEXT.matcher(entry);
        ScontrolFields settings =
                ScontrolFields.ofPairs(free.find() ? entry.substring(0, free.start()) : entry.toString());
        boolean whole = entry.charAt(0) == 'N' ? node(settings) : partition(settings);
        foundAny |= whole;
        incomplete += whole ? 0 : 1;
        entry.setLength(0);
    }

    private boolean node(ScontrolFields node) {
        Memory real = SlurmValues.mebibytes(node.text("RealMemory"));
        Integer cpus = SlurmValues.count(node.text("CPUEfctv", "CPUTot"));
        // State comes after RealMemory, so an entry that has it was not cut in the middle of that number.
        if (real == null || cpus == null || !node.has("State")) {
            return false;
        }
        into.noteFact("node " + node.text("NodeName"), node.text("CPUTot") + " CPUs with " + real);
        if (node.has("Gres")) {
            into.addGres(node.text("NodeName"), Gres.names(node.text("Gres")));
        }
        if (!node.mentions("State", "future")) {
            Memory reserved = Objects.requireNonNullElse(SlurmValues.mebibytes(node.text("MemSpecLimit")), Memory.ZERO);
            into.add(
                    node.text("NodeName"),
                    new Node(
                            1,
                            cpus,
                            cpusPerCore(node),
                            real.minus(reserved.min(real)),
                            Gres.gpus(node.text("Gres")),
                            node.list("AvailableFeatures", "Features"),
                            node.list("Partitions"),
                            Set.of()));
        }
        return true;
    }

    /** A site can count cores as CPUs, although they have several threads. */
    private static int cpusPerCore(ScontrolFields node) {
        long cores = (long) positive(node, "Sockets") * positive(node, "CoresPerSocket");
        return cores == positive(node, "CPUTot") ? 1 : positive(node, "ThreadsPerCore");
    }

    private static int positive(ScontrolFields node, String name) {
        return Math.max(1, Objects.requireNonNullElse(SlurmValues.count(node.text(name)), 1));
    }

    private static @Nullable PartitionTerms terms(ScontrolFields partition) {
        return !partition.has("PreemptMode")
                ? null
                : new PartitionTerms(
                        partition.text("PreemptMode"),
                        Objects.requireNonNullElse(SlurmValues.count(partition.text("PriorityTier")), 0),
                        partition.mentions("OverSubscribe", "force"),
                        positive(partition, "MinNodes"),
                        partition.text("TRESBillingWeights"),
                        BillingWeightsParser.parse(partition.text("TRESBillingWeights")));
    }

    private boolean partition(ScontrolFields partition) {
        if (!partition.has("TotalNodes") && !(partition.has("State") && partition.has("MaxTime"))) {
            return false;
        }
        boolean available = partition.is("State", "UP")
                && Stream.of("Hidden", "RootOnly", "ReqResv").noneMatch(flag -> partition.is(flag, "YES"));
        PartitionAccess access = new PartitionAccess(
                available,
                partition.list("AllowGroups"),
                partition.list("AllowAccounts"),
                partition.list("DenyAccounts"),
                partition.list("AllowQos"),
                partition.list("DenyQos"));
        boolean exclusive = partition.text("OverSubscribe", "Shared").equals("EXCLUSIVE")
                || partition.is("Exclusive", "NODE")
                || partition.is("Exclusive", "TOPO")
                || partition.is("ExclusiveTopo", "YES");
        String name = partition.text("PartitionName");
        into.noteFact("partition " + name, partition.text("Nodes"));
        into.add(new Partition(
                name,
                partition.is("Default", "YES"),
                SlurmValues.duration(partition.text("MaxTime")),
                SlurmValues.duration(partition.text("DefaultTime")),
                SlurmValues.count(partition.text("MaxNodes")),
                SlurmValues.count(partition.text("MaxCPUsPerNode")),
                partition.memoryPolicy(),
                exclusive,
                access,
                partition.text("QoS"),
                partition.cpuPolicy(),
                false,
                terms(partition)));
        into.place(name, into.expand(source, partition.text("Nodes")));
        return true;
    }
}
