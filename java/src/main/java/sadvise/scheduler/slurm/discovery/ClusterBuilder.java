package sadvise.scheduler.slurm.discovery;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import sadvise.cluster.Cluster;
import sadvise.cluster.NodeGroup;
import sadvise.cluster.Partition;
import sadvise.cluster.Qos;
import sadvise.scheduler.slurm.text.HostList;
import sadvise.scheduler.slurm.text.LineReader;
import sadvise.scheduler.slurm.text.SavedTable;
import sadvise.scheduler.slurm.text.SlurmValues;

/** A cluster, put together from pieces of Slurm's output in any order. */
public final class ClusterBuilder {
    private static final String NAME = "the name";
    private static final int MAX_NODES = 500_000;
    /** A short list can name many nodes, so a small file could otherwise take hours. */
    private static final long MAX_NODE_MENTIONS = 10_000_000;

    private final ScontrolFields config = new ScontrolFields();
    private final Map<String, Node> named = new LinkedHashMap<>();
    private final List<Node> unnamed = new ArrayList<>();
    private final Map<String, Set<String>> partitionsOfNode = new HashMap<>();
    private final Map<String, Partition> partitions = new LinkedHashMap<>();
    private final Map<String, Qos> qos = new LinkedHashMap<>();
    private final Set<String> notes = new LinkedHashSet<>();
    private final Set<String> gres = new HashSet<>();
    private final Set<String> nodesWithKnownGres = new HashSet<>();
    private final Map<String, String> facts = new HashMap<>();
    private String conflict = "";
    private long mentions;

    /**
     * Reads one text, and returns whether it said anything of a cluster.
     *
     * @param source what notes call it
     * @param columns the columns of sinfo output, if it has no header
     */
    public boolean read(String source, String text, @Nullable List<String> columns) {
        ScontrolParser scontrol = new ScontrolParser(this, source);
        List<String> others = scontrol.read(text.lines().toList());
        try {
            boolean found = scontrol.foundAny();
            for (String section :
                    SavedTable.sections(others, List.of(SinfoColumn.COLUMN_NAMES, QosTable.COLUMN_NAMES))) {
                found |= readTable(source, section, scontrol.foundAny() ? null : columns);
            }
            return found;
        } catch (IOException e) {
            note(source, String.valueOf(e.getMessage()));
            return false;
        }
    }

    private boolean readTable(String source, String text, @Nullable List<String> columns) throws IOException {
        Optional<SavedTable> limits = SavedTable.find(LineReader.of(text), QosTable.COLUMN_NAMES, null);
        if (limits.isPresent()) {
            QosTable.read(limits.get(), this, source);
            return true;
        }
        Optional<SavedTable> nodes = SavedTable.find(LineReader.of(text), SinfoColumn.COLUMN_NAMES, columns);
        return nodes.isPresent() && new SinfoParser(this, source, nodes.get()).read();
    }

    public Cluster cluster() {
        if (!conflict.isEmpty()) {
            return Cluster.UNKNOWN;
        }
        return new Cluster(
                facts.getOrDefault(NAME, ""),
                groups(),
                List.copyOf(partitions.values()),
                List.copyOf(qos.values()),
                SlurmConfigParser.scheduling(config, gres()),
                SlurmConfigParser.accounting(config));
    }

    public List<String> notes() {
        return conflict.isEmpty()
                ? List.copyOf(notes)
                : List.of("the cluster files describe several clusters (" + conflict
                        + "), so nodes and limits are unknown; save the output of one, with -M NAME");
    }

    void nameCluster(String name) {
        if (!name.isEmpty() && !name.equals("N/A")) {
            noteFact(NAME, name);
        }
    }

    /** Records something of which one cluster has one value. A second value shows that there are several. */
    void noteFact(String subject, String value) {
        String earlier = facts.size() < MAX_NODES ? facts.putIfAbsent(subject, value) : null;
        if (earlier != null && !earlier.equals(value) && conflict.isEmpty()) {
            conflict = SlurmValues.excerpt(subject + " is both " + earlier + " and " + value, 120);
        }
    }

    /** The nodes of a host list; none once too many have been named. */
    List<String> expand(String source, String hosts) {
        if (mentions > MAX_NODE_MENTIONS) {
            note(source, "its host lists name over 10 million nodes; the rest of them were not read");
            return List.of();
        }
        List<String> names = HostList.expand(hosts);
        mentions += names.size();
        return names;
    }

    ScontrolFields config() {
        return config;
    }

    void add(String name, Node node) {
        if (named.size() < MAX_NODES) {
            named.putIfAbsent(name, node);
        }
    }

    /** Records that a node has these generic resources and no others. */
    void addGres(String node, Set<String> names) {
        if (nodesWithKnownGres.size() < MAX_NODES) {
            nodesWithKnownGres.add(node);
            gres.addAll(names);
        }
    }

    /** Null unless every node's are known, those that a partition only names included. */
    private @Nullable Set<String> gres() {
        boolean known = unnamed.isEmpty()
                && !named.isEmpty()
                && nodesWithKnownGres.containsAll(named.keySet())
                && nodesWithKnownGres.containsAll(partitionsOfNode.keySet());
        return known ? Set.copyOf(gres) : null;
    }

    void add(Node node) {
        unnamed.add(node);
    }

    void add(Partition partition) {
        noteDefault(partition);
        partitions.put(partition.name(), partition);
    }

    private void noteDefault(Partition partition) {
        if (partition.isDefault()) {
            noteFact("the default partition", partition.name());
        }
    }

    void add(Qos limits) {
        qos.put(limits.name(), limits);
    }

    /** scontrol says more of a partition than sinfo does. */
    void addUnlessKnown(Partition partition) {
        noteDefault(partition);
        partitions.putIfAbsent(partition.name(), partition);
    }

    void place(String partition, List<String> nodes) {
        for (String node : nodes) {
            if (partitionsOfNode.size() < MAX_NODES) {
                partitionsOfNode.computeIfAbsent(node, name -> new HashSet<>()).add(partition);
            }
        }
    }

    void note(String source, String text) {
        notes.add(source + ": " + text);
    }

    private List<NodeGroup> groups() {
        List<Node> nodes = new ArrayList<>(unnamed);
        named.forEach((name, node) -> nodes.add(node.alsoIn(partitionsOfNode.getOrDefault(name, Set.of()))));
        // A node that is in no partition can run no job.
        if (nodes.stream().anyMatch(node -> !node.partitions().isEmpty())) {
            nodes.removeIf(node -> node.partitions().isEmpty());
        }
        Map<Node, Long> counts = new LinkedHashMap<>();
        nodes.forEach(node -> counts.merge(node.single(), (long) node.count(), Long::sum));
        return counts.entrySet().stream()
                .map(alike -> alike.getKey().group((int) Math.min(MAX_NODES, alike.getValue())))
                .sorted(Comparator.comparing(NodeGroup::memory))
                .toList();
    }
}
