package sadvise.render.lua;

import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sadvise.cluster.Cluster;
import sadvise.cluster.CpuPolicy;
import sadvise.cluster.EffectiveRequest;
import sadvise.cluster.EligibleNodes;
import sadvise.cluster.MemoryPolicy;
import sadvise.cluster.NodeGroup;
import sadvise.cluster.Partition;
import sadvise.job.Memory;
import sadvise.job.MemoryRequest;
import sadvise.job.Request;
import sadvise.job.User;

/** What the exported Lua must know of each partition to work out what a job gets there. */
final class LuaPartitions {
    private LuaPartitions() {}

    static LuaTable of(Cluster cluster) {
        LuaTable partitions = new LuaTable();
        cluster.partitions().forEach(partition -> partitions.put(partition.name(), partition(partition, cluster)));
        return partitions;
    }

    private static LuaTable partition(Partition partition, Cluster cluster) {
        Request plain = Request.builder().partitions(List.of(partition.name())).build();
        EffectiveRequest byDefault = EffectiveRequest.of(plain, cluster);
        MemoryPolicy memory = partition.memory().orElse(cluster.scheduling().memory());
        CpuPolicy cpus = partition.cpus().orElse(cluster.scheduling().cpus());
        Memory perGpu = memory.defaultPerGpu();
        // With no default, Slurm gives all of a node's memory, as it does for --mem=0.
        MemoryRequest unasked =
                memory.byDefault() == null && byDefault.allocation().memory() != null
                        ? MemoryRequest.perNode(Memory.ZERO)
                        : memory.byDefault();
        return new LuaTable()
                .put("mem_per_node", mib(unasked, MemoryRequest.Kind.PER_NODE))
                .put("mem_per_cpu", mib(unasked, MemoryRequest.Kind.PER_CPU))
                .put("mem_per_gpu", perGpu == null ? null : perGpu.mib())
                .put("max_mem_per_cpu", mib(memory.max(), MemoryRequest.Kind.PER_CPU))
                .put("cpus_per_gpu", cpus.defaultPerGpu())
                .put("default_time", minutes(byDefault.time()))
                .put(
                        "max_time",
                        minutes(EligibleNodes.of(plain, User.named(""), cluster).maxTime()))
                .put("whole_nodes", byDefault.wholeNodes())
                .put("whole_cores", cpus.unit() != null && cpus.unit() != CpuPolicy.Unit.CPU)
                .put("core_per_task", cpus.unit() == CpuPolicy.Unit.CORE_PER_TASK)
                .put(
                        "nodes",
                        LuaTable.listOf(EligibleNodes.candidates(plain, cluster).stream()
                                .map(LuaPartitions::node)));
    }

    private static LuaTable node(NodeGroup group) {
        LuaTable gpus = new LuaTable();
        Stream.concat(Stream.of(""), group.gpus().stream().map(NodeGroup.Gpus::type))
                .map(type -> type.toLowerCase(Locale.ROOT))
                .distinct()
                .forEach(type -> gpus.put(type, group.gpuCount(type)));
        return new LuaTable()
                .put("cpus", group.cpus())
                .put("threads", group.threadsPerCore())
                .put("memory", group.memory().mib())
                .put("gpus", gpus)
                .put("features", LuaTable.setOf(group.features()));
    }

    private static @Nullable Long mib(@Nullable MemoryRequest memory, MemoryRequest.Kind kind) {
        return memory == null || memory.kind() != kind ? null : memory.amount().mib();
    }

    private static @Nullable Long minutes(@Nullable Duration time) {
        return time == null ? null : time.toMinutes();
    }
}
