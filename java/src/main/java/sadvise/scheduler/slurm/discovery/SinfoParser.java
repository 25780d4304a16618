package sadvise.scheduler.slurm.discovery;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sadvise.cluster.CpuPolicy;
import sadvise.cluster.MemoryPolicy;
import sadvise.cluster.NodeGroup.Unknown;
import sadvise.cluster.Partition;
import sadvise.cluster.PartitionAccess;
import sadvise.job.Memory;
import sadvise.scheduler.slurm.text.FixedWidths;
import sadvise.scheduler.slurm.text.Gres;
import sadvise.scheduler.slurm.text.SavedTable;
import sadvise.scheduler.slurm.text.SlurmValues;
import sadvise.scheduler.slurm.text.TableRow;

/** Reads a table from sinfo, with a row for each node or for each group of them. */
final class SinfoParser {
    private static final String BETTER = "save 'scontrol show node', or 'sinfo -N -o \"%N|%P|%c|%m|%G|%f|%T\"'";

    /** What a saved terminal has between tables: the date that sinfo prints, a prompt, or words. */
    private static final Pattern NO_ROW = Pattern.compile("^\\D*$|\\d\\d:\\d\\d:\\d\\d \\d{4}\\s*$|[$#>] |\\bsinfo\\b");

    private static final Pattern WHOLE_TIME = Pattern.compile(".*\\d:\\d\\d:\\d\\d");

    /** No node has the 10T that a longer figure, cut to this many digits, would stand for. */
    private static final int MOST_MEMORY_DIGITS = 7;

    private final ClusterBuilder into;
    private final String source;
    private final SavedTable table;
    private final Map<SinfoColumn, Integer> positions = new EnumMap<>(SinfoColumn.class);
    private final Map<String, Node> named = new LinkedHashMap<>();
    private final List<Node> unnamed = new ArrayList<>();
    private final Map<String, Partition> partitions = new LinkedHashMap<>();
    private final Map<String, Integer> cutNames = new HashMap<>();
    private final Map<String, String> firstWithName = new HashMap<>();
    private final Set<Unknown> unknown = EnumSet.noneOf(Unknown.class);
    private String grouped = "";
    private boolean hasHostLists;

    private final class Row {
        private final List<String> cells;
        private final FixedWidths widths;

        Row(List<String> cells, FixedWidths widths) {
            this.cells = cells;
            this.widths = widths;
        }

        String get(SinfoColumn column) {
            return cell(cells, column);
        }

        boolean mayBeCut(SinfoColumn column) {
            Integer index = positions.get(column);
            return index != null && !get(column).equals("(null)") && widths.mayBeCut(index, get(column));
        }

        /** Cut short, 12:00:00 would read as twelve minutes. */
        @Nullable
        Duration time(SinfoColumn column) {
            return mayBeCut(column) && !WHOLE_TIME.matcher(get(column)).matches()
                    ? null
                    : SlurmValues.duration(get(column));
        }
    }

    SinfoParser(ClusterBuilder into, String source, SavedTable table) {
        this.into = into;
        this.source = source;
        this.table = table;
        for (int i = 0; i < table.names().size(); i++) {
            SinfoColumn column = SinfoColumn.named(table.names().get(i));
            if (column != null) {
                positions.putIfAbsent(column, i);
            }
        }
    }

    /** Returns whether any row could be read. */
    boolean read() throws IOException {
        List<FixedWidths.Line> rows = new ArrayList<>();
        int invalidRows = 0;
        for (TableRow row = table.next(); row != null; row = table.next()) {
            if (isValid(row.cells())) {
                rows.add(new FixedWidths.Line(table.lastLine(), row.cells()));
            } else if (!NO_ROW.matcher(table.lastLine()).find()) {
                invalidRows++;
            }
        }
        hasHostLists = rows.stream()
                .anyMatch(row -> cell(row.cells(), SinfoColumn.HOSTS).matches(".*[,\\[].*"));
        FixedWidths widths = table.widths(rows);
        rows.forEach(row -> add(new Row(row.cells(), widths)));
        partitions.values().forEach(into::addUnlessKnown);
        // Knowing only some of the sizes would make a request that fits seem to fit nowhere.
        if (!positions.containsKey(SinfoColumn.MEMORY)) {
            note("no MEMORY column, so node sizes are unknown");
        } else if (invalidRows > 0) {
            note("skipped " + invalidRows + " of " + (invalidRows + rows.size())
                    + " rows that do not fit its columns, so node sizes are unknown");
        } else if (!grouped.isEmpty()) {
            note("'" + SlurmValues.excerpt(grouped, 20)
                    + "' stands for at least two memory sizes, so node sizes are unknown");
        } else {
            named.forEach(into::add);
            unnamed.forEach(into::add);
            unknown.forEach(what -> note(switch (what) {
                        case COUNT -> "it does not show how many nodes each row stands for";
                        case MEMORY -> "a memory size fills its column, and may have lost a digit";
                        case GPUS -> "a list of GPUs may be cut to the width of its column";
                        case FEATURES -> "a list of features may be cut to the width of its column";
                    }
                    + ", so no advice rests on that"));
        }
        return !rows.isEmpty();
    }

    private void note(String fault) {
        into.note(source, fault + "; " + BETTER);
    }

    private String cell(List<String> cells, SinfoColumn column) {
        Integer index = positions.get(column);
        return index == null ? "" : cells.get(index).strip();
    }

    private boolean isValid(List<String> cells) {
        return !cells.isEmpty()
                && (!positions.containsKey(SinfoColumn.MEMORY) || memory(cell(cells, SinfoColumn.MEMORY)) != null)
                && (!positions.containsKey(SinfoColumn.PARTITION)
                        || !cell(cells, SinfoColumn.PARTITION).isEmpty());
    }

    private void add(Row row) {
        into.nameCluster(row.get(SinfoColumn.CLUSTER));
        String partition = row.get(SinfoColumn.PARTITION).replace("*", "");
        Integer count = positions.containsKey(SinfoColumn.COUNT)
                ? SlurmValues.count(row.get(SinfoColumn.COUNT))
                : total(row.get(SinfoColumn.COUNTS));
        List<String> hosts = hosts(row, partition, count);
        if (!partition.isEmpty()) {
            // Two partitions whose names were cut to one can have different limits.
            partitions.merge(
                    partition,
                    partition(partition, row, row.time(SinfoColumn.MAX_TIME)),
                    (one, other) ->
                            Objects.equals(one.maxTime(), other.maxTime()) ? one : partition(partition, row, null));
            into.place(partition, hosts);
        }
        String size = row.get(SinfoColumn.MEMORY);
        Memory memory = memory(size);
        if (memory == null
                || memory.isZero()
                || Objects.equals(count, 0)
                || row.get(SinfoColumn.STATE).toLowerCase(Locale.ROOT).startsWith("fut")) {
            return;
        }
        if (size.endsWith("+")) {
            grouped = size;
        }
        boolean areNamed = !hosts.isEmpty() && (count == null || count == hosts.size());
        int members = count != null ? count : hosts.size();
        Node node = new Node(
                areNamed ? 1 : members,
                cpus(row, members),
                threads(row),
                memory,
                Gres.gpus(row.get(SinfoColumn.GRES)),
                ScontrolFields.listOf(row.get(SinfoColumn.FEATURES)),
                ScontrolFields.listOf(partition),
                unknown(row, members));
        unknown.addAll(node.unknown());
        if (areNamed) {
            hosts.forEach(host -> named.putIfAbsent(host, node));
        } else {
            unnamed.add(node);
        }
    }

    /** The row's nodes; none if they are unknown. Nodes whose names may have been cut to one get a name each. */
    private List<String> hosts(Row row, String partition, @Nullable Integer count) {
        String list = row.get(SinfoColumn.HOSTS);
        if (!row.mayBeCut(SinfoColumn.HOSTS) || list.endsWith("]")) {
            return into.expand(source, list);
        }
        if (count != null ? count != 1 : hasHostLists) {
            return List.of();
        }
        String alike = Stream.of(
                        SinfoColumn.HOSTS, SinfoColumn.MEMORY, SinfoColumn.CPUS, SinfoColumn.GRES, SinfoColumn.FEATURES)
                .map(row::get)
                .collect(Collectors.joining(" "));
        int place = cutNames.merge(partition + " " + alike, 1, Integer::sum);
        // The first keeps the name, which may be whole, so that other output can tell more of it.
        return List.of(
                place == 1 && firstWithName.computeIfAbsent(list, name -> alike).equals(alike)
                        ? list
                        : alike + " " + place);
    }

    private Set<Unknown> unknown(Row row, int members) {
        Set<Unknown> doubts = EnumSet.noneOf(Unknown.class);
        if (members == 0) {
            doubts.add(Unknown.COUNT);
        }
        if (row.mayBeCut(SinfoColumn.MEMORY) && row.get(SinfoColumn.MEMORY).length() < MOST_MEMORY_DIGITS) {
            doubts.add(Unknown.MEMORY);
        }
        if (row.mayBeCut(SinfoColumn.GRES) || Gres.isCutShort(row.get(SinfoColumn.GRES))) {
            doubts.add(Unknown.GPUS);
        }
        if (row.mayBeCut(SinfoColumn.FEATURES)) {
            doubts.add(Unknown.FEATURES);
        }
        return doubts;
    }

    private static int cpus(Row row, int members) {
        Integer each = SlurmValues.count(row.get(SinfoColumn.CPUS));
        Integer all = total(row.get(SinfoColumn.CPU_STATES));
        return each != null ? each : all != null && members > 0 && all % members == 0 ? all / members : 0;
    }

    private int threads(Row row) {
        List<String> topology = SlurmValues.split(row.get(SinfoColumn.TOPOLOGY), ":");
        Integer threads = SlurmValues.count(
                positions.containsKey(SinfoColumn.THREADS) || topology.size() != 3
                        ? row.get(SinfoColumn.THREADS)
                        : topology.get(2));
        return threads == null ? 1 : Math.max(1, threads);
    }

    private Partition partition(String name, Row row, @Nullable Duration maxTime) {
        String available = row.get(SinfoColumn.AVAILABLE);
        String groups = row.get(SinfoColumn.GROUPS);
        boolean isDefault = row.get(SinfoColumn.PARTITION).endsWith("*");
        boolean cut = !isDefault && row.mayBeCut(SinfoColumn.PARTITION) && !widensPartitions();
        PartitionAccess access = new PartitionAccess(
                !cut && (available.isEmpty() || available.equalsIgnoreCase("up")),
                groups.equals("all") ? Set.of() : ScontrolFields.listOf(groups),
                Set.of(),
                Set.of(),
                Set.of(),
                Set.of());
        String sizes = row.mayBeCut(SinfoColumn.JOB_SIZE) ? "" : row.get(SinfoColumn.JOB_SIZE);
        return new Partition(
                name,
                isDefault,
                maxTime,
                row.time(SinfoColumn.DEFAULT_TIME),
                SlurmValues.count(sizes.substring(sizes.lastIndexOf('-') + 1)),
                null,
                MemoryPolicy.NONE,
                row.get(SinfoColumn.SHARING).startsWith("EXCLUSIV"),
                access,
                "",
                CpuPolicy.NONE,
                cut,
                null);
    }

    /** In the layouts that sinfo has without a format, the column is as wide as the longest name. */
    private boolean widensPartitions() {
        String header = String.join(" ", table.names());
        return header.matches("PARTITION AVAIL TIMELIMIT (?:JOB_SIZE ROOT .*|NODES STATE|NODES\\(A/I/O/T\\)) NODELIST")
                || header.matches("NODELIST NODES PARTITION STATE(?: CPUS S:C:T MEMORY TMP_DISK .*)?");
    }

    private static @Nullable Memory memory(String size) {
        return SlurmValues.mebibytes(size.replace("+", ""));
    }

    /** The last figure of {@code allocated/idle/other/total}; null unless the others add up to it. */
    private static @Nullable Integer total(String text) {
        List<Integer> figures = SlurmValues.split(text, "/").stream()
                .map(SlurmValues::count)
                .filter(Objects::nonNull)
                .toList();
        return figures.size() == 4 && (long) figures.get(0) + figures.get(1) + figures.get(2) == figures.get(3)
                ? figures.get(3)
                : null;
    }
}
