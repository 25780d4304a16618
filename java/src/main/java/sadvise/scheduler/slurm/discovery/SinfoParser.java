package sadvise.scheduler.slurm.discovery;

import java.io.IOException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import sadvise.cluster.MemoryPolicy;
import sadvise.cluster.Partition;
import sadvise.cluster.PartitionAccess;
import sadvise.job.Memory;
import sadvise.scheduler.slurm.text.Column;
import sadvise.scheduler.slurm.text.Column.Content;
import sadvise.scheduler.slurm.text.ColumnNames;
import sadvise.scheduler.slurm.text.Gres;
import sadvise.scheduler.slurm.text.SavedTable;
import sadvise.scheduler.slurm.text.SlurmValues;
import sadvise.scheduler.slurm.text.TableRow;

/** Reads a table from sinfo, with a row for each node or for each group of them. */
final class SinfoParser {
    private static final String BETTER = "save 'scontrol show node', or 'sinfo -N -o \"%N|%P|%c|%m|%G|%f|%T\"'";

    private enum Part {
        HOSTS,
        COUNT,
        COUNTS,
        PARTITION,
        AVAILABLE,
        MAX_TIME,
        DEFAULT_TIME,
        STATE,
        CPUS,
        CPU_STATES,
        TOPOLOGY,
        THREADS,
        MEMORY,
        GRES,
        FEATURES,
        GROUPS,
        SHARING,
        JOB_SIZE,
        OTHER
    }

    static final ColumnNames COLUMN_NAMES = new ColumnNames() {
        @Override
        public @Nullable Column column(String name) {
            Part part = part(name);
            if (part == null) {
                return null;
            }
            return switch (part) {
                case HOSTS -> new Column(Content.LIST, cell -> cell.lastIndexOf('[') <= cell.lastIndexOf(']'));
                case GRES, FEATURES, GROUPS -> new Column(Content.LIST, cell -> true);
                case MEMORY, CPUS, COUNT ->
                    new Column(Content.WORD, cell -> SlurmValues.mebibytes(cell.replace("+", "")) != null);
                case PARTITION ->
                    new Column(
                            Content.WORD,
                            cell -> cell.chars()
                                    .allMatch(c -> Character.isLetterOrDigit(c) || "_-.*+".indexOf(c) >= 0));
                default -> Column.ANY;
            };
        }

        @Override
        public boolean isHeader(List<String> names) {
            Set<Part> parts = names.stream()
                    .map(SinfoParser::part)
                    .filter(Objects::nonNull)
                    .collect(Collectors.toSet());
            return parts.size() >= 2
                    && names.stream().noneMatch(name -> ColumnNames.plain(name).startsWith("jobid"))
                    && (parts.contains(Part.MEMORY) || parts.contains(Part.PARTITION));
        }
    };

    private final ClusterBuilder into;
    private final String source;
    private final Map<Part, Integer> positions = new EnumMap<>(Part.class);
    private final Map<String, Node> named = new LinkedHashMap<>();
    private final List<Node> unnamed = new ArrayList<>();
    private String grouped = "";

    SinfoParser(ClusterBuilder into, String source) {
        this.into = into;
        this.source = source;
    }

    /** Returns whether any row could be read. */
    boolean read(SavedTable table) throws IOException {
        for (int i = 0; i < table.names().size(); i++) {
            Part part = part(table.names().get(i));
            if (part != null) {
                positions.putIfAbsent(part, i);
            }
        }
        int rows = 0;
        int invalidRows = 0;
        for (TableRow row = table.next(); row != null; row = table.next()) {
            rows++;
            invalidRows += !row.cells().isEmpty() && add(row.cells()) ? 0 : 1;
        }
        if (invalidRows > 0) {
            into.note(source, "skipped " + invalidRows + " of " + rows + " rows that do not fit its columns");
        }
        if (!positions.containsKey(Part.MEMORY)) {
            into.note(source, "no MEMORY column, so node sizes are unknown; " + BETTER);
        } else if (!grouped.isEmpty()) {
            // Knowing only some of the sizes would make a request that fits seem to fit nowhere.
            into.note(
                    source,
                    "'" + SlurmValues.excerpt(grouped, 20)
                            + "' stands for at least two memory sizes, so node sizes are unknown; for a row per node "
                            + BETTER);
        } else {
            named.forEach(into::add);
            unnamed.forEach(into::add);
            if (table.names().contains("AVAIL_FE")
                    && named.values().stream().anyMatch(node -> node.memory().mib() >= 100_000)) {
                into.note(
                        source,
                        "sinfo --long cuts memory to six digits, so a node of 1T or more reads as a tenth of its size; "
                                + BETTER);
            }
        }
        return rows > invalidRows;
    }

    private boolean add(List<String> cells) {
        Function<Part, String> cell = part -> Optional.ofNullable(positions.get(part))
                .map(index -> cells.get(index).strip())
                .orElse("");
        String size = cell.apply(Part.MEMORY);
        Memory memory = SlurmValues.mebibytes(size.replace("+", ""));
        if (positions.containsKey(Part.MEMORY)
                ? memory == null
                : cell.apply(Part.PARTITION).isEmpty()) {
            return false;
        }
        String partition = cell.apply(Part.PARTITION).replace("*", "");
        List<String> hosts = into.expand(source, cell.apply(Part.HOSTS));
        if (!partition.isEmpty()) {
            into.addUnlessKnown(partition(partition, cell));
            into.place(partition, hosts);
        }
        Integer count = SlurmValues.count(
                positions.containsKey(Part.COUNT) ? cell.apply(Part.COUNT) : total(cell.apply(Part.COUNTS)));
        if (memory == null
                || memory.isZero()
                || Objects.equals(count, 0)
                || cell.apply(Part.STATE).toLowerCase(Locale.ROOT).startsWith("fut")) {
            return true;
        }
        if (size.endsWith("+")) {
            grouped = size;
        }
        boolean areNamed = !hosts.isEmpty() && (count == null || count == hosts.size());
        int members = count != null ? count : Math.max(1, hosts.size());
        Integer cpus = SlurmValues.count(cell.apply(Part.CPUS));
        Integer allCpus = SlurmValues.count(total(cell.apply(Part.CPU_STATES)));
        Integer threads = SlurmValues.count(
                positions.containsKey(Part.THREADS)
                        ? cell.apply(Part.THREADS)
                        : total(cell.apply(Part.TOPOLOGY).replace(':', '/')));
        Node node = new Node(
                areNamed ? 1 : members,
                cpus != null ? cpus : allCpus != null && allCpus % members == 0 ? allCpus / members : 0,
                threads == null ? 1 : Math.max(1, threads),
                memory,
                Gres.gpus(cell.apply(Part.GRES)),
                ScontrolFields.listOf(cell.apply(Part.FEATURES)),
                ScontrolFields.listOf(partition));
        if (areNamed) {
            hosts.forEach(host -> named.putIfAbsent(host, node));
        } else {
            unnamed.add(node);
        }
        return true;
    }

    private static Partition partition(String name, Function<Part, String> cell) {
        String available = cell.apply(Part.AVAILABLE);
        String groups = cell.apply(Part.GROUPS);
        PartitionAccess access = new PartitionAccess(
                available.isEmpty() || available.equalsIgnoreCase("up"),
                groups.equals("all") ? Set.of() : ScontrolFields.listOf(groups),
                Set.of(),
                Set.of(),
                Set.of(),
                Set.of());
        return new Partition(
                name,
                cell.apply(Part.PARTITION).endsWith("*"),
                SlurmValues.duration(cell.apply(Part.MAX_TIME)),
                SlurmValues.duration(cell.apply(Part.DEFAULT_TIME)),
                SlurmValues.count(total(cell.apply(Part.JOB_SIZE).replace('-', '/'))),
                null,
                MemoryPolicy.NONE,
                cell.apply(Part.SHARING).startsWith("EXCLUSIV"),
                access,
                "");
    }

    /** The last figure of {@code allocated/idle/other/total}. */
    private static String total(String figures) {
        return figures.substring(figures.lastIndexOf('/') + 1);
    }

    /** Knows the names in sinfo's headers, and those that its {@code --Format} takes. */
    private static @Nullable Part part(String name) {
        return switch (ColumnNames.plain(name)) {
            case "nodelist", "hostnames", "nodehost", "nodename", "node", "hostname" -> Part.HOSTS;
            case "nodes" -> Part.COUNT;
            case "nodesaiot", "nodeaiot" -> Part.COUNTS;
            case "partition", "partitionname" -> Part.PARTITION;
            case "avail", "available" -> Part.AVAILABLE;
            case "timelimit", "time" -> Part.MAX_TIME;
            case "defaulttime" -> Part.DEFAULT_TIME;
            case "state", "statelong", "statecompact", "statecomplete" -> Part.STATE;
            case "cpus" -> Part.CPUS;
            case "cpusaiot", "cpusstate" -> Part.CPU_STATES;
            case "sct", "socketcorethread" -> Part.TOPOLOGY;
            case "threads" -> Part.THREADS;
            case "memory", "realmemory", "mem" -> Part.MEMORY;
            case "gres" -> Part.GRES;
            case "availfeatures", "features" -> Part.FEATURES;
            case "groups" -> Part.GROUPS;
            case "oversubscribe", "oversubs" -> Part.SHARING;
            case "jobsize", "size" -> Part.JOB_SIZE;
            case "tmpdisk", "weight", "availfe", "reason", "root", "freemem", "allocmem", "gresused", "cpuload" ->
                Part.OTHER;
            default -> null;
        };
    }
}
