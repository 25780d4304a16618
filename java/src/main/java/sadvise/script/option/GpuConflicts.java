package sadvise.script.option;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import sadvise.job.GpuRequest;
import sadvise.script.text.Words;

/** The requests for GPUs that contradict each other, or the counts of nodes and tasks. */
final class GpuConflicts {
    private static final List<String> OPTIONS =
            List.of("gres", "gpus", "gpus-per-node", "gpus-per-socket", "gpus-per-task");

    private GpuConflicts() {}

    /** For each option at fault, what is wrong with it. */
    static Map<String, String> find(Map<String, GivenOption> inForce) {
        UnaryOperator<String> value =
                name -> inForce.containsKey(name) ? inForce.get(name).value() : "";
        List<String> given = OPTIONS.stream()
                .filter(name -> inForce.containsKey(name) && count(value, name) > 0)
                .toList();
        if (given.isEmpty()) {
            return inForce.containsKey("tres-per-task") ? Map.of() : Map.of("mem-per-gpu", "needs a request for GPUs");
        }
        Map<String, String> faults = new LinkedHashMap<>();
        if (given.stream()
                        .flatMap(name -> entries(value, name))
                        .map(entry -> entry.type().isEmpty())
                        .distinct()
                        .count()
                > 1) {
            faults.put(given.get(given.size() - 1), "leaves the job asking for GPUs both with and without a type");
        }
        if (given.contains("gpus-per-socket") && !inForce.containsKey("sockets-per-node")) {
            faults.put("gpus-per-socket", "needs --sockets-per-node");
        }
        int total = count(value, "gpus");
        int perNode = perNode(value);
        int perTask = count(value, "gpus-per-task");
        int tasks = Objects.requireNonNullElse(OptionValues.count(value.apply("ntasks")), 0);
        int tasksPerNode = Objects.requireNonNullElse(OptionValues.count(value.apply("ntasks-per-node")), 0);
        OptionValues.NodeRange range = OptionValues.nodes(value.apply("nodes"));
        // sbatch lowers the node count to the task count.
        int least = range == null ? 1 : tasks > 0 ? Math.min(range.least(), tasks) : range.least();
        int most = range == null ? Integer.MAX_VALUE : tasks > 0 && tasks < range.least() ? tasks : range.most();
        boolean fixed = range != null && range.least() == range.most();
        long allTasks = tasks > 0 ? tasks : fixed || range == null ? (long) least * tasksPerNode : 0;
        // To Slurm 24.11 a fraction is a type of its own, which it does not weigh against the GPUs of a node.
        boolean comparable = total > 0 && !OptionValues.isFraction(value.apply("gpus"));
        if (total > 0 && total < least) {
            faults.put("gpus", "asks for fewer GPUs than nodes");
        } else if (comparable
                && perNode > 0
                && (total % perNode != 0 || total / perNode < least || total / perNode > most)) {
            faults.put("gpus", "is not the GPUs of each node times the nodes");
        } else if (total > 0
                && perTask > 0
                && (total % perTask != 0 || (allTasks > 0 && total / perTask != allTasks))) {
            faults.put("gpus", "is not --gpus-per-task times the tasks");
        } else if (perNode > 0
                && perTask > 0
                && (perNode % perTask != 0 || (tasksPerNode > 0 && perNode / perTask != tasksPerNode))) {
            faults.put("gpus-per-task", "times the tasks of a node is not the GPUs of a node");
        } else if (perTask > 0 && total == 0 && allTasks == 0 && !fixed) {
            faults.put("gpus-per-task", "needs --ntasks or --gpus");
        }
        return faults;
    }

    static int perNode(UnaryOperator<String> value) {
        return count(value, "gres") > 0 ? count(value, "gres") : count(value, "gpus-per-node");
    }

    static int count(UnaryOperator<String> value, String option) {

        return (int) Math.min(
                1 << 28, entries(value, option).mapToLong(GpuRequest::count).sum());
    }

    private static Stream<GpuRequest> entries(UnaryOperator<String> value, String option) {
        List<String> entries = option.equals("gres")
                ? OptionValues.entriesOf("gpu", value.apply(option))
                : Words.split(value.apply(option), ',');
        return entries.stream()
                .map(entry -> OptionValues.gpus(GpuRequest.Scope.JOB, List.of(entry)))
                .filter(Objects::nonNull)
                .filter(entry -> entry.count() > 0);
    }
}
