package sadvise.script.option;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sadvise.job.GpuRequest;
import sadvise.job.Memory;
import sadvise.job.MemoryRequest;
import sadvise.job.Request;
import sadvise.job.SlurmOption;
import sadvise.job.TaskLayout;
import sadvise.job.TimeLimit;
import sadvise.script.text.Words;

/** Makes a request of options that are already resolved, whether by Slurm in the hook or by {@link SbatchReading}. */
public final class ResolvedOptions {
    /** Up to 23.02 an unset time reads as 2982616-04:14:00, and a negative one as about as much. */
    private static final Duration NO_REAL_TIME = Duration.ofDays(1_000_000);

    private static final List<String> LAYOUT_OPTIONS = Words.split("""
            ntasks-per-core ntasks-per-socket ntasks-per-gpu ntasks-per-tres sockets-per-node cores-per-socket
            extra-node-info overcommit core-spec thread-spec
            """);

    /** In the order of {@code --extra-node-info}. */
    private static final List<String> NODE_INFO = List.of("sockets-per-node", "cores-per-socket", "threads-per-core");

    private static final int MOST_TASKS_PER_NODE = 1 << 20;
    private static final Duration DEFAULT_SIGNAL_LEAD = Duration.ofMinutes(1);

    private ResolvedOptions() {}

    /** What cannot be read stays unset, and so does the name when none was given. */
    public static Request toRequest(List<SlurmOption> options) {
        Map<String, String> values = new HashMap<>();
        for (SlurmOption option : options) {
            if (!option.value().equals("invalid-context")) {
                values.put(option.name().equals("tasks-per-node") ? "ntasks-per-node" : option.name(), option.value());
            }
        }
        UnaryOperator<String> value = name -> values.getOrDefault(name, "");
        OptionValues.NodeRange nodes = OptionValues.nodes(value.apply("nodes"));
        List<String> taskCpus = OptionValues.entriesOf("cpu", value.apply("tres-per-task"));
        return Request.builder()
                .name(value.apply("job-name"))
                .partitions(Words.split(value.apply("partition"), ','))
                .account(value.apply("account"))
                .qos(value.apply("qos"))
                .constraint(value.apply("constraint"))
                .nodeList(value.apply("nodelist"))
                .reservation(value.apply("reservation"))
                .time(time(value.apply("time")))
                .deadline(values.containsKey("deadline"))
                .signalLead(signalLead(value.apply("signal")))
                .timeMin(time(value.apply("time-min")))
                .memory(memory(value))
                .nodes(nodes == null ? null : nodes.least())
                .maxNodes(nodes == null ? null : nodes.most())
                .ntasks(OptionValues.count(value.apply("ntasks")))
                .ntasksPerNode(tasksPerNode(value))
                .ntasksPerGpu(OptionValues.count(values.getOrDefault("ntasks-per-gpu", value.apply("ntasks-per-tres"))))
                .cpusPerTask(OptionValues.count(
                        values.getOrDefault("cpus-per-task", taskCpus.isEmpty() ? "" : taskCpus.get(0))))
                .minCpus(OptionValues.count(value.apply("mincpus")))
                .gpus(gpus(value))
                .cpusPerGpu(OptionValues.count(value.apply("cpus-per-gpu")))
                .array(values.containsKey("array") ? ArrayIndices.parse(value.apply("array")) : null)
                .exclusive(List.of("", "exclusive", "allocation")
                        .contains(values.getOrDefault("exclusive", "unset").toLowerCase(Locale.ROOT)))
                .threadsPerCore(threadsPerCore(value))
                .layout(layout(values, nodes))
                .otherGres(otherGres(value.apply("gres")))
                .clusters(Words.split(values.getOrDefault("clusters", value.apply("cluster")), ','))
                .build();
    }

    private static @Nullable Integer threadsPerCore(UnaryOperator<String> value) {
        Integer given = nodeInfo(value, "threads-per-core");
        String hint = value.apply("hint").toLowerCase(Locale.ROOT);
        return given == null && (hint.contains("nomultithread") || hint.contains("_bound"))
                ? Integer.valueOf(1)
                : given;
    }

    private static Duration signalLead(String signal) {
        if (signal.isEmpty()) {
            return Duration.ZERO;
        }
        return signal.matches(".*@\\d{1,5}")
                ? Duration.ofSeconds(Long.parseLong(signal.substring(signal.lastIndexOf('@') + 1)))
                : DEFAULT_SIGNAL_LEAD;
    }

    private static TaskLayout layout(Map<String, String> values, OptionValues.@Nullable NodeRange nodes) {
        UnaryOperator<String> value = name -> values.getOrDefault(name, "");
        long tasks = 1;
        if (nodes == null ? values.containsKey("extra-node-info") : nodes.least() == nodes.most()) {
            for (String option : NODE_INFO) {
                Integer count = nodeInfo(value, option);
                tasks = Math.min(MOST_TASKS_PER_NODE, tasks * Math.max(1, count == null ? 1 : count));
            }
        }
        return new TaskLayout(
                LAYOUT_OPTIONS.stream().anyMatch(values::containsKey)
                        || value.apply("hint").contains("_bound"),
                Objects.equals(OptionValues.count(value.apply("ntasks-per-core")), 1),
                values.containsKey("overcommit"),
                (int) tasks);
    }

    /** One of {@link #NODE_INFO}, from its own option or from {@code --extra-node-info}. */
    private static @Nullable Integer nodeInfo(UnaryOperator<String> value, String option) {
        Integer own = OptionValues.count(value.apply(option));
        String[] parts = value.apply("extra-node-info").split(":", -1);
        int index = NODE_INFO.indexOf(option);
        return own == null && index < parts.length ? OptionValues.count(parts[index]) : own;
    }

    private static List<String> otherGres(String list) {
        return Words.split(list, ',').stream()
                .map(entry -> entry.replaceFirst("^gres[:/]", "").replaceFirst("(?s)[:=].*", ""))
                .filter(name -> !List.of("", "gpu", "none", "help", "list").contains(name.toLowerCase(Locale.ROOT)))
                .toList();
    }

    /** GPUs for each node and for each task together settle the tasks on a node. */
    private static @Nullable Integer tasksPerNode(UnaryOperator<String> value) {
        Integer given = OptionValues.count(value.apply("ntasks-per-node"));
        int perNode = GpuConflicts.perNode(value);
        int perTask = GpuConflicts.count(value, "gpus-per-task");
        return given == null && perTask > 0 && perNode >= perTask ? Integer.valueOf(perNode / perTask) : given;
    }

    private static @Nullable TimeLimit time(String text) {
        return TimeLimit.parseOption(text)
                .filter(limit -> !(limit instanceof TimeLimit.Limited limited)
                        || limited.duration().compareTo(NO_REAL_TIME) < 0)
                .orElse(null);
    }

    private static @Nullable MemoryRequest memory(UnaryOperator<String> value) {
        for (MemoryRequest.Kind kind : MemoryRequest.Kind.values()) {
            String text = value.apply(kind.option());
            // The accessors give zero as "0?" in every release.
            Optional<Memory> amount = Memory.parseOption(text.equals("0?") ? "0" : text);
            if (amount.isPresent()) {
                return new MemoryRequest(kind, amount.get());
            }
        }
        return null;
    }

    private static @Nullable GpuRequest gresGpus(String list) {
        GpuRequest gpus = OptionValues.gpus(GpuRequest.Scope.GRES, OptionValues.entriesOf("gpu", list));
        if (gpus == null) {
            return null;
        }
        List<String> others = Words.split(list, ',').stream()
                .filter(entry -> OptionValues.entriesOf("gpu", entry).isEmpty())
                .map(entry -> entry.startsWith("gres:") || entry.startsWith("gres/")
                        ? entry.substring("gres:".length())
                        : entry)
                .toList();
        return new GpuRequest(gpus.scope(), gpus.type(), gpus.count(), others);
    }

    private static @Nullable GpuRequest gpus(UnaryOperator<String> value) {
        return Stream.of(
                        OptionValues.gpus(GpuRequest.Scope.JOB, Words.split(value.apply("gpus"), ',')),
                        gresGpus(value.apply("gres")),
                        OptionValues.gpus(GpuRequest.Scope.NODE, Words.split(value.apply("gpus-per-node"), ',')),
                        OptionValues.gpus(GpuRequest.Scope.TASK, Words.split(value.apply("gpus-per-task"), ',')),
                        OptionValues.gpus(
                                GpuRequest.Scope.TASK, OptionValues.entriesOf("gpu", value.apply("tres-per-task"))),
                        OptionValues.gpus(GpuRequest.Scope.SOCKET, Words.split(value.apply("gpus-per-socket"), ',')))
                .filter(gpus -> gpus != null && gpus.count() > 0)
                .findFirst()
                .orElse(null);
    }
}
