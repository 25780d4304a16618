package sadvise.rule.script.gpu;

import java.util.List;
import java.util.Objects;
import java.util.Optional;
import sadvise.cluster.EligibleNodes;
import sadvise.cluster.NodeGroup;
import sadvise.job.GpuRequest;
import sadvise.job.Plural;
import sadvise.rule.FindingTopic;
import sadvise.rule.script.ScriptFinding;
import sadvise.rule.script.ScriptRule;
import sadvise.rule.script.ScriptRuleInputs;
import sadvise.script.shell.ShellWord;
import sadvise.script.text.Span;
import sadvise.script.text.TextEdit;
import sadvise.script.text.Words;

/** A command is told to use more GPUs than the job has, or one that the job does not have. */
public final class GpusOver implements ScriptRule {
    private static final int GPUS_OF_A_LARGE_NODE = 8;

    @Override
    public String name() {
        return "gpus-over";
    }

    @Override
    public List<ScriptFinding> diagnose(ScriptRuleInputs context) {
        if (context.request().gpus() == null || context.effective().wholeNodes()) {
            return List.of();
        }
        int gpus = context.gpuWorkload().gpusOnEachNode();
        return gpus == 0
                ? List.of()
                : context.gpuWorkload()
                        .firstOf(
                                call -> context.body().isInterpreted(call.call()) || call.launcher() != null,
                                call -> call.avoidsGpus()
                                        ? Optional.empty()
                                        : tooMany(call, gpus, context).or(() -> absent(call, gpus)));
    }

    private Optional<ScriptFinding> tooMany(GpuCall call, int gpus, ScriptRuleInputs context) {
        GpuWorkload work = context.gpuWorkload();
        TrainingLauncher launcher = call.launcher();
        int nodes = context.effective().nodes();
        String has = ", but the job has " + Plural.of(gpus, "GPU") + (nodes > 1 ? " on each node" : "")
                + "; lower the number";
        int processes = launcher == null ? 0 : work.processesOnNode(launcher);
        if (launcher != null && processes > gpus) {
            return found(
                    call,
                    launcher.label() + " starts " + processes + " processes" + (nodes > 1 ? " on a node" : "") + has,
                    processes,
                    context);
        }
        int devices = work.count(call.lightningDevices());
        if (devices > gpus) {
            return found(call, "Lightning is told of " + devices + " devices" + has, devices, context);
        }
        // A program's own count may be that of all nodes.
        ProgramOption count = call.gpuCount();
        int wanted = work.count(count);
        return count != null
                        && context.effective().nodesKnown()
                        && wanted > context.effective().gpus()
                ? found(call, count.shown() + " is " + wanted + has, nodes == 1 ? wanted : 0, context)
                : Optional.empty();
    }

    /** A job's GPUs are numbered from 0, whichever of the node's they are. */
    private Optional<ScriptFinding> absent(GpuCall call, int gpus) {
        String own = gpus == 1 ? "the job's only GPU is number 0" : "the job's GPUs are numbers 0 to " + (gpus - 1);
        ShellWord visible = call.visibleDevices();
        Integer first = visible == null ? null : Words.number(Words.before(visible.text(), ','));
        if (visible != null && first != null && first >= gpus) {
            Span place = gpus == 1 && !visible.raw().contains("$") ? visible.spanForVariable() : null;
            String message = "CUDA_VISIBLE_DEVICES names GPU " + first + ", but " + own
                    + "; leave the variable as Slurm sets it";
            return Optional.of(new ScriptFinding(
                    warning(FindingTopic.GPUS, message, 0.9).atLine(call.line()),
                    place == null ? List.of() : List.of(new TextEdit(place, "$CUDA_VISIBLE_DEVICES"))));
        }
        Integer index = call.deviceIndex();
        return visible == null && index != null && index >= gpus
                ? Optional.of(new ScriptFinding(warning(
                                FindingTopic.GPUS,
                                "the program is told to use cuda:" + index + ", but " + own + "; write cuda:0",
                                0.9)
                        .atLine(call.line())))
                : Optional.empty();
    }

    /** @param wanted the GPUs to suggest for each node, if some node has so many; 0 for no suggestion */
    private Optional<ScriptFinding> found(GpuCall call, String message, int wanted, ScriptRuleInputs context) {
        GpuRequest asked = Objects.requireNonNull(context.request().gpus());
        List<NodeGroup> nodes = EligibleNodes.candidates(
                context.request(), context.jobOnCluster().cluster());
        boolean fits = nodes.isEmpty()
                ? wanted <= GPUS_OF_A_LARGE_NODE
                : nodes.stream().anyMatch(group -> group.gpuCount(asked.type()) >= wanted);
        return Optional.of(
                new ScriptFinding(warning(FindingTopic.GPUS, message + (fits ? ", or ask for more" : ""), 0.9)
                        .suggesting(wanted > 0 && fits ? context.gpuWorkload().changeToGpusPerNode(wanted) : List.of())
                        .atLine(call.line())));
    }
}
