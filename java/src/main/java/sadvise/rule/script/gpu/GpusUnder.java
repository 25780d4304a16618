package sadvise.rule.script.gpu;

import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import sadvise.job.Plural;
import sadvise.rule.FindingTopic;
import sadvise.rule.script.KnownPrograms;
import sadvise.rule.script.ScriptFinding;
import sadvise.rule.script.ScriptRule;
import sadvise.rule.script.ScriptRuleInputs;
import sadvise.script.shell.ShellWord;
import sadvise.script.text.Words;

/** Every command is held to fewer GPUs than the job has. */
public final class GpusUnder implements ScriptRule {
    /** In an option's name, these show a process that may spread over several GPUs by itself. */
    private static final List<String> SPREADS =
            List.of("parallel", "device_map", "multi_gpu", "multigpu", "gpus_per", "vllm", "distributed");

    private static final Set<String> DEVICE_LISTS = Set.of("gpu_id", "gpu_ids", "gpuid", "gpus", "device_ids");

    /** The most GPUs of a node that a command can use, and what says so. */
    private record Bound(int gpus, String why, GpuCall call) {}

    @Override
    public String name() {
        return "gpus-under";
    }

    @Override
    public List<ScriptFinding> diagnose(ScriptRuleInputs context) {
        if (context.effective().gpus() < 2 || context.effective().wholeNodes()) {
            return List.of();
        }
        GpuWorkload work = context.gpuWorkload();
        int gpus = work.gpusOnEachNode();
        Bound most = null;
        for (GpuCall call : work.calls()) {
            if (onlyPrints(call, context)) {
                continue;
            }
            Bound bound = bound(call, context);
            if (bound == null || bound.gpus >= gpus) {
                return List.of();
            }
            most = most == null || bound.gpus > most.gpus ? bound : most;
        }
        if (most == null || context.body().script().background()) {
            return List.of();
        }
        String message = gpus + " GPUs asked" + (context.effective().nodes() > 1 ? " on each node" : "") + ", but "
                + most.why + ", so " + (gpus - most.gpus) + (gpus - most.gpus == 1 ? " stays" : " stay")
                + " idle; ";
        // Whoever gives accelerate one node's count of GPUs meant to use them all.
        TrainingLauncher launcher = most.call.launcher();
        boolean countsOneNode = launcher != null
                && launcher.kind() == TrainingLauncher.Kind.ACCELERATE
                && context.effective().nodes() > 1
                && work.count(launcher.processes()) == gpus
                && most.call.visibleDevices() == null;
        message += countsOneNode
                ? "write --num_processes=" + context.effective().gpus() + ", as it counts those of all nodes"
                : "use them all, or ask for fewer";
        return List.of(new ScriptFinding(warning(FindingTopic.GPUS, message, 0.9 * (1 - (double) most.gpus / gpus))
                .suggesting(countsOneNode ? List.of() : work.changeToGpusPerNode(most.gpus))
                .atLine(most.call.line())));
    }

    /** Such as {@code python --version}, or {@code srun hostname}. */
    private static boolean onlyPrints(GpuCall call, ScriptRuleInputs context) {
        List<ShellWord> words = call.call().arguments();
        return context.settings()
                        .programs()
                        .is(KnownPrograms.Kind.LIGHT, call.call().program())
                || (words.size() == 1
                        && List.of("--version", "-V").contains(words.get(0).text()));
    }

    private static @Nullable Bound bound(GpuCall call, ScriptRuleInputs context) {
        if (StepLayout.of(call.call(), context).tasksPerNode() != 1) {
            return null;
        }
        GpuWorkload work = context.gpuWorkload();
        TrainingLauncher launcher = call.launcher();
        ProgramOption list = call.option(option -> DEVICE_LISTS.contains(option.lastName()));
        ProgramOption count = call.gpuCount();
        if (launcher == null
                && ((list != null && !isOneDevice(list, call)) || (count != null && work.count(count) != 1))) {
            return null;
        }
        ShellWord visible = call.visibleDevices();
        // A shell script may set the variable anew, and deepspeed does for its own counts.
        if (visible != null
                && Words.number(visible.text()) != null
                && !context.body().hidesCommands()
                && (launcher == null || launcher.kind() != TrainingLauncher.Kind.DEEPSPEED)) {
            return new Bound(1, "CUDA_VISIBLE_DEVICES names one", call);
        }
        if (call.option(option -> SPREADS.stream().anyMatch(option.name()::contains)
                        && !(option.name().equals("multi_gpu") && launcher != null)
                        && !option.text().equals("1"))
                != null) {
            return null;
        }
        if (launcher != null) {
            int processes = work.processesOnNode(launcher);
            // One process under accelerate is how a model is split over GPUs.
            return processes == 0
                            || (processes == 1 && launcher.kind() == TrainingLauncher.Kind.ACCELERATE)
                            || work.count(count) > processes
                    ? null
                    : new Bound(
                            processes,
                            launcher.label() + " starts " + (processes == 1 ? "1 process" : processes + " processes"),
                            call);
        }
        if (call.call().program().equals("pmemd.cuda")) {
            return new Bound(1, "pmemd.cuda uses one", call);
        }
        if (!context.body().isInterpreted(call.call())) {
            return null;
        }
        int devices = work.count(call.lightningDevices());
        if (devices > 0) {
            return new Bound(devices, "Lightning is told of " + Plural.of(devices, "device"), call);
        }
        ProgramOption one =
                count != null ? count : list != null ? list : call.deviceIndex() != null ? call.device() : null;
        return one == null
                        || call.option(option ->
                                        !option.equals(one) && option.text().startsWith("cuda:"))
                                != null
                ? null
                : new Bound(1, one.shown() + " names one", call);
    }

    /** {@code --gpus 1} is one GPU, whether it is a count or an index. {@code --gpu_ids 0 1} is two. */
    private static boolean isOneDevice(ProgramOption list, GpuCall call) {
        List<ShellWord> words = call.call().arguments();
        int at = words.indexOf(list.value());
        return (list.text().equals("0") || list.text().equals("1"))
                && (at < 0 || at + 1 == words.size() || words.get(at + 1).text().startsWith("-"));
    }
}
