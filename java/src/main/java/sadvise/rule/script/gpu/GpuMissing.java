package sadvise.rule.script.gpu;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sadvise.cluster.Cluster;
import sadvise.cluster.EligibleNodes;
import sadvise.cluster.NodeGroup;
import sadvise.job.Change;
import sadvise.job.GpuRequest;
import sadvise.job.Request;
import sadvise.rule.FindingTopic;
import sadvise.rule.script.ScriptFinding;
import sadvise.rule.script.ScriptRule;
import sadvise.rule.script.ScriptRuleInputs;
import sadvise.script.text.Words;

/** A command is told to use a GPU, and the job asks for none. */
public final class GpuMissing implements ScriptRule {
    private static final Set<String> ON = Set.of("", "true", "1", "yes");

    @Override
    public String name() {
        return "gpu-missing";
    }

    @Override
    public List<ScriptFinding> diagnose(ScriptRuleInputs context) {
        Request request = context.request();
        if (request.gpus() != null
                || !request.otherGres().isEmpty()
                || context.effective().wholeNodes()) {
            return List.of();
        }
        return context.gpuWorkload()
                .firstOf(
                        call -> true,
                        call -> Optional.ofNullable(sign(call, context))
                                .filter(sign -> !call.avoidsGpus() && !mayGetOneUnasked(context))
                                .map(sign -> finding(call, sign, context)));
    }

    /** What shows that a command needs a GPU, fit to be shown; or null. */
    private static @Nullable String sign(GpuCall call, ScriptRuleInputs context) {
        String program = call.call().program();
        if (program.equals("pmemd.cuda") || program.equals("pmemd.cuda.MPI")) {
            return program;
        }
        TrainingLauncher launcher = call.launcher();
        if (launcher != null && launcher.kind() == TrainingLauncher.Kind.DEEPSPEED) {
            return launcher.label();
        }
        // Of any other program, --cuda may be an option of a build.
        boolean interpreted = context.body().isInterpreted(call.call());
        ProgramOption found = call.option(option -> switch (option.lastName()) {
            case "device", "accelerator" -> isGpu(option.text());
            case "nb", "nproc_per_node" -> option.text().equals("gpu");
            case "cuda", "use_cuda", "use_gpu", "gpu", "multi_gpu" ->
                interpreted && ON.contains(option.text()) && !builds(call);
            default -> false;
        });
        if (found != null) {
            return found.shown() + (isGpu(found.text()) ? " " + found.text() : "");
        }
        ProgramOption count = call.gpuCount();
        int gpus = context.gpuWorkload().count(count);
        return interpreted && count != null && gpus > 0 && count.name().contains("gpu")
                ? count.shown() + " " + gpus
                : null;
    }

    private static boolean builds(GpuCall call) {
        return call.call().arguments().stream()
                .map(word -> Words.baseName(word.text()))
                .anyMatch(word -> word.startsWith("setup")
                        || word.startsWith("build")
                        || word.startsWith("install")
                        || word.startsWith("configure"));
    }

    private static boolean isGpu(String device) {
        return device.equals("gpu")
                || device.equals("cuda")
                || (device.startsWith("cuda:") && Words.number(device.substring("cuda:".length())) != null);
    }

    /**
     * Where Slurm counts a cluster's GPUs, a job gets only those that it asks for. Elsewhere they may come with the node,
     * so a job that picks its nodes is left alone, unless it asks for a share of one.
     */
    private static boolean mayGetOneUnasked(ScriptRuleInputs context) {
        Request request = context.request();
        Cluster cluster = context.jobOnCluster().cluster();
        if (Stream.of("gres", "gpus", "gpus-per-node", "gpus-per-task", "tres-per-task")
                .anyMatch(name -> context.option(name).isPresent())) {
            return true;
        }
        if (cluster.nodes().stream().anyMatch(group -> !group.gpus().isEmpty())) {
            return false;
        }
        boolean namesQueue = !request.partitions().isEmpty() || !request.qos().isEmpty();
        boolean picksNodes = context.effective().nodes() > 1
                || (namesQueue && (request.nodes() != null || request.ntasks() != null));
        return (cluster.nodes().isEmpty() && context.reading().directives().isEmpty())
                || !request.constraint().isEmpty()
                || !request.nodeList().isEmpty()
                || !request.reservation().isEmpty()
                || (picksNodes && request.memory() == null && request.cpusPerTask() == null);
    }

    private ScriptFinding finding(GpuCall call, String sign, ScriptRuleInputs context) {
        GpuWorkload work = context.gpuWorkload();
        Cluster cluster = context.jobOnCluster().cluster();
        int gpus = Math.max(
                Math.max(1, work.count(call.lightningDevices())),
                call.launcher() == null ? work.count(call.gpuCount()) : work.processesOnNode(call.launcher()));
        List<NodeGroup> nodes = EligibleNodes.candidates(context.request(), cluster);
        String message = sign + " needs a GPU, but the job asks for none";
        List<Change> changes = List.of(new GpuRequest(GpuRequest.Scope.GRES, "", gpus).changeTo(gpus));
        if (!nodes.isEmpty() && nodes.stream().allMatch(group -> group.gpus().isEmpty())) {
            List<String> others = cluster.nodes().stream()
                    .filter(group -> !group.gpus().isEmpty())
                    .flatMap(group -> group.partitions().stream())
                    .distinct()
                    .sorted()
                    .toList();
            message += others.isEmpty()
                    ? ", and Slurm lists none on this cluster"
                    : "; ask for " + changes.get(0).option() + " in a partition that has GPUs: "
                            + String.join(", ", others);
            changes = List.of();
        }
        return new ScriptFinding(
                warning(FindingTopic.GPUS, message, 0.95).suggesting(changes).atLine(call.line()));
    }
}
