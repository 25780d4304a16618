package sadvise.scheduler.slurm.discovery;

import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import sadvise.scheduler.slurm.text.Column;
import sadvise.scheduler.slurm.text.Column.Content;
import sadvise.scheduler.slurm.text.ColumnNames;
import sadvise.scheduler.slurm.text.SlurmValues;

/** The columns of sinfo's tables. */
enum SinfoColumn {
    CLUSTER,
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
    OTHER;

    static final ColumnNames COLUMN_NAMES = new ColumnNames() {
        @Override
        public @Nullable Column column(String name) {
            SinfoColumn part = named(name);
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
            Set<SinfoColumn> parts = names.stream()
                    .map(SinfoColumn::named)
                    .filter(Objects::nonNull)
                    .collect(Collectors.toSet());
            return parts.size() >= 2
                    && names.stream().noneMatch(name -> ColumnNames.plain(name).startsWith("jobid"))
                    && (parts.contains(MEMORY) || parts.contains(PARTITION));
        }
    };

    /** Knows the names in sinfo's headers, and those that its {@code --Format} takes. */
    static @Nullable SinfoColumn named(String name) {
        return switch (ColumnNames.plain(name)) {
            case "nodelist", "hostnames", "nodehost", "nodename", "node", "hostname" -> HOSTS;
            case "cluster" -> CLUSTER;
            case "nodes" -> COUNT;
            case "nodesaiot", "nodeaiot" -> COUNTS;
            case "partition", "partitionname" -> PARTITION;
            case "avail", "available" -> AVAILABLE;
            case "timelimit", "time" -> MAX_TIME;
            case "defaulttime" -> DEFAULT_TIME;
            case "state", "statelong", "statecompact", "statecomplete" -> STATE;
            case "cpus" -> CPUS;
            case "cpusaiot", "cpusstate" -> CPU_STATES;
            case "sct", "socketcorethread" -> TOPOLOGY;
            case "threads" -> THREADS;
            case "memory", "realmemory", "mem" -> MEMORY;
            case "gres" -> GRES;
            case "availfeatures", "features" -> FEATURES;
            case "groups" -> GROUPS;
            case "oversubscribe", "oversubs" -> SHARING;
            case "jobsize", "size" -> JOB_SIZE;
            case "tmpdisk", "weight", "availfe", "reason", "root", "freemem", "allocmem", "gresused", "cpuload" ->
                OTHER;
            default -> null;
        };
    }
}
