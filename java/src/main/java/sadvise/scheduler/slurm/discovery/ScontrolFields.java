package sadvise.scheduler.slurm.discovery;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import sadvise.cluster.CpuPolicy;
import sadvise.cluster.MemoryPolicy;
import sadvise.job.Memory;
import sadvise.job.MemoryRequest;
import sadvise.scheduler.slurm.text.SlurmValues;
import sadvise.scheduler.slurm.text.TresList;

/** Named values from scontrol: those of one node or partition, or the whole configuration. What is unset is empty. */
public final class ScontrolFields {
    private static final Pattern PAIR = Pattern.compile("(?<!\\S)([A-Za-z][\\w:/]*+)=(\\S*+)");
    private static final Set<String> UNSET = Set.of("(null)", "N/A", "n/a", "NONE");

    private final Map<String, String> values = new HashMap<>();

    /** Reads {@code Key=value} words. Free text may look like more of them, so the first of a name counts. */
    public static ScontrolFields ofPairs(String text) {
        ScontrolFields settings = new ScontrolFields();
        PAIR.matcher(text).results().forEach(pair -> settings.put(pair.group(1), pair.group(2)));
        return settings;
    }

    void put(String name, String value) {
        values.putIfAbsent(name.toLowerCase(Locale.ROOT), UNSET.contains(value) ? "" : value);
    }

    boolean has(String name) {
        return values.containsKey(name.toLowerCase(Locale.ROOT));
    }

    /** The value of the first of these names that has one. */
    public String text(String... names) {
        return Arrays.stream(names)
                .map(name -> values.getOrDefault(name.toLowerCase(Locale.ROOT), ""))
                .filter(value -> !value.isEmpty())
                .findFirst()
                .orElse("");
    }

    boolean is(String name, String value) {
        return text(name).equalsIgnoreCase(value);
    }

    boolean mentions(String name, String part) {
        return text(name).toLowerCase(Locale.ROOT).contains(part);
    }

    Set<String> list(String... names) {
        return listOf(text(names));
    }

    static Set<String> listOf(String text) {
        return text.equals("ALL") || UNSET.contains(text)
                ? Set.of()
                : SlurmValues.split(text, ",").stream()
                        .filter(item -> !item.isEmpty())
                        .collect(Collectors.toUnmodifiableSet());
    }

    /** UNLIMITED means that it is not set here. */
    MemoryPolicy memoryPolicy() {
        Memory perGpu = SlurmValues.mebibytes(new TresList(text("JobDefaults")).get("DefMemPerGPU"));
        return new MemoryPolicy(
                memory("DefMemPer"), perGpu != null ? perGpu : size("DefMemPerGPU"), memory("MaxMemPer"));
    }

    /** The names in {@code SelectTypeParameters} are read with or without their {@code CR_}. */
    CpuPolicy cpuPolicy() {
        Integer perGpu = SlurmValues.count(new TresList(text("JobDefaults")).get("DefCpuPerGPU"));
        Set<String> words = listOf(text("SelectTypeParameters")
                .toUpperCase(Locale.ROOT)
                .replace("CR_", "")
                .replace("_MEMORY", ""));
        CpuPolicy.Unit core = words.contains("ONE_TASK_PER_CORE") ? CpuPolicy.Unit.CORE_PER_TASK : CpuPolicy.Unit.CORE;
        return new CpuPolicy(
                words.contains("SOCKET")
                        ? CpuPolicy.Unit.SOCKET
                        : words.contains("CORE") ? core : words.contains("CPU") ? CpuPolicy.Unit.CPU : null,
                perGpu != null ? perGpu : SlurmValues.count(text("DefCpuPerGPU")));
    }

    private @Nullable MemoryRequest memory(String prefix) {
        Memory perCpu = size(prefix + "CPU");
        Memory perNode = size(prefix + "Node");
        return perCpu != null ? MemoryRequest.perCpu(perCpu) : perNode != null ? MemoryRequest.perNode(perNode) : null;
    }

    private @Nullable Memory size(String name) {
        return SlurmValues.positiveMebibytes(text(name));
    }
}
