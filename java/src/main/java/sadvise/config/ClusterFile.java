package sadvise.config;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import sadvise.cluster.AccountingConfig;
import sadvise.cluster.Cluster;
import sadvise.cluster.MemoryPolicy;
import sadvise.cluster.NodeGroup;
import sadvise.cluster.Partition;
import sadvise.cluster.PartitionAccess;
import sadvise.cluster.SchedulingConfig;
import sadvise.job.InputException;
import sadvise.job.Memory;
import sadvise.job.MemoryRequest;
import sadvise.settings.ConfigProblem;
import sadvise.settings.NearestWord;
import sadvise.settings.SettingParsers;

/** Reads a cluster that is described in TOML. {@code config/cluster.toml} shows every key. */
public final class ClusterFile {
    /** The system keeps part of a node's nominal memory, so a 128 GB node takes 120G. */
    private static final double USABLE_SHARE = 15.0 / 16;

    private static final Pattern TOML =
            Pattern.compile("^\\s*\\[\\[?\\s*(nodes?|partitions?|tiers?)\\s*]", Pattern.MULTILINE);

    private ClusterFile() {}

    /** Whether text is meant as this format, whatever its file is called. */
    public static boolean recognises(String text) {
        return TOML.matcher(text.replace("\uFEFF", "")).find();
    }

    public static Cluster parse(String source, String text) throws InputException {
        List<ConfigProblem> problems = new ArrayList<>();
        Cluster cluster = TomlTableReader.parse(source, text, problems).read(ClusterFile::cluster);
        if (problems.isEmpty()
                && cluster.nodes().isEmpty()
                && cluster.partitions().isEmpty()) {
            problems.add(new ConfigProblem(source, 0, "describes no [[nodes]] and no [[partition]]"));
        }
        if (!problems.isEmpty()) {
            throw ConfigProblem.failure(problems);
        }
        return cluster;
    }

    private static Cluster cluster(TomlTableReader table) {
        List<Partition> partitions = table.tables("partition", ClusterFile::partition);
        Set<String> names = partitions.stream().map(Partition::name).collect(Collectors.toSet());
        Boolean cache = table.get("counts_page_cache", SettingParsers::flag);
        AccountingConfig.PageCache pageCache = cache == null
                ? AccountingConfig.PageCache.UNKNOWN
                : cache ? AccountingConfig.PageCache.COUNTED : AccountingConfig.PageCache.NOT_COUNTED;
        return new Cluster(
                table.text("name"),
                table.tables("nodes", nodes -> nodes(nodes, names)),
                partitions,
                List.of(),
                new SchedulingConfig(memoryPolicy(table), true, false, null),
                new AccountingConfig(
                        true,
                        true,
                        table.get("sample_seconds", text -> Duration.ofSeconds(SettingParsers.positive(text))),
                        pageCache,
                        false));
    }

    private static NodeGroup nodes(TomlTableReader table, Set<String> partitions) {
        Memory usable = table.get("usable_memory", SettingParsers::memory);
        Memory nominal = usable == null
                ? table.require("memory", SettingParsers::memory, Memory.ZERO)
                : table.get("memory", SettingParsers::memory, usable);
        int gpus = table.get("gpus", SettingParsers::count, 0);
        String gpuType = table.text("gpu_type");
        Memory gpuMemory = table.get("gpu_memory", SettingParsers::memory);
        List<String> memberOf = table.words("partitions");
        memberOf.stream()
                .filter(name -> !partitions.contains(name))
                .forEach(name -> table.report(
                        "partitions",
                        "there is no [[partition]] named \"" + name + "\"" + NearestWord.hint(name, partitions)));
        return new NodeGroup(
                table.require("count", SettingParsers::positive, 1),
                table.get("cpus", SettingParsers::positive, 0),
                1,
                usable != null ? usable : nominal.times(USABLE_SHARE),
                gpus == 0 ? List.of() : List.of(new NodeGroup.Gpus(gpuType, gpus, gpuMemory)),
                Set.copyOf(table.words("features")),
                Set.copyOf(memberOf),
                table.get("supply", SettingParsers.choice(NodeGroup.Supply.class), NodeGroup.Supply.UNSTATED));
    }

    private static Partition partition(TomlTableReader table) {
        PartitionAccess access = new PartitionAccess(
                true,
                Set.copyOf(table.words("groups")),
                Set.copyOf(table.words("accounts")),
                Set.of(),
                Set.of(),
                Set.of());
        return new Partition(
                table.require("name", name -> name, ""),
                table.get("default", SettingParsers::flag, false),
                table.get("max_time", SettingParsers::length),
                table.get("default_time", SettingParsers::length),
                table.get("max_nodes", SettingParsers::positive),
                table.get("max_cpus_per_node", SettingParsers::positive),
                memoryPolicy(table),
                table.get("exclusive", SettingParsers::flag, false),
                access,
                "");
    }

    private static MemoryPolicy memoryPolicy(TomlTableReader table) {
        return new MemoryPolicy(
                memory(table, "default"),
                table.get("default_mem_per_gpu", SettingParsers::memory),
                memory(table, "max"));
    }

    private static @Nullable MemoryRequest memory(TomlTableReader table, String prefix) {
        MemoryRequest perCpu =
                table.get(prefix + "_mem_per_cpu", text -> MemoryRequest.perCpu(SettingParsers.memory(text)));
        MemoryRequest perNode =
                table.get(prefix + "_mem_per_node", text -> MemoryRequest.perNode(SettingParsers.memory(text)));
        return perCpu != null ? perCpu : perNode;
    }
}
