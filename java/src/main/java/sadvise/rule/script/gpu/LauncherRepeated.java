package sadvise.rule.script.gpu;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import sadvise.job.Change;
import sadvise.job.GpuRequest;
import sadvise.job.Plural;
import sadvise.job.Request;
import sadvise.rule.FindingTopic;
import sadvise.rule.script.ScriptFinding;
import sadvise.rule.script.ScriptRule;
import sadvise.rule.script.ScriptRuleInputs;

/** srun starts several copies on each node of a launcher that itself starts a process for each GPU. */
public final class LauncherRepeated implements ScriptRule {
    @Override
    public String name() {
        return "launcher-repeated";
    }

    @Override
    public List<ScriptFinding> diagnose(ScriptRuleInputs context) {
        return context.gpuWorkload().firstOf(call -> call.launcher() != null, call -> check(call, context));
    }

    private Optional<ScriptFinding> check(GpuCall call, ScriptRuleInputs context) {
        GpuWorkload work = context.gpuWorkload();
        TrainingLauncher launcher = Objects.requireNonNull(call.launcher());
        StepLayout step = StepLayout.of(call.call(), context);
        int copies = step.tasksPerNode();
        int each = work.processesOnNode(launcher);
        int gpus = work.gpusOnEachNode();
        GpuRequest asked = context.request().gpus();
        boolean perTask = asked != null && asked.scope() == GpuRequest.Scope.TASK;
        // A default of "every GPU" is only the task's own, where each task has its own.
        if (copies < 2 || each < 2 || (perTask && work.count(launcher.processes()) == 0) || call.avoidsGpus()) {
            return Optional.empty();
        }
        // Two launchers may share a node's GPUs, if each is counted as a node.
        if (gpus > 0 ? (long) copies * each <= gpus : work.count(launcher.nodes()) != step.nodes()) {
            return Optional.empty();
        }
        String message = "srun starts " + launcher.label() + " " + copies + " times on each node, and each starts "
                + each + " processes" + (gpus > 0 ? ": " + (long) copies * each + " on " + Plural.of(gpus, "GPU") : "")
                + (step.followsJob() ? "; ask for one task on each node" : "; give srun one task for each node");
        if (step.followsJob()
                && context.request().cpusPerTask() != null
                && context.body().mentions("SLURM_CPUS_PER_TASK")) {
            message += ", and write $((SLURM_CPUS_PER_TASK / " + each + ")) for a count of threads or workers";
        }
        List<Change> changes = new ArrayList<>();
        if (step.followsJob()) {
            Request request = context.request();
            if (request.ntasksPerNode() != null) {
                changes.add(new Change.OfCount(Change.Count.NTASKS_PER_NODE, 1));
            }
            if (request.ntasks() != null) {
                changes.add(new Change.OfCount(Change.Count.NTASKS, step.nodes()));
            }
            if (request.nodes() == null && step.nodes() > 1) {
                changes.add(new Change.OfCount(Change.Count.NODES, step.nodes()));
            }
            if (request.cpusPerGpu() == null) {
                changes.add(new Change.OfCount(
                        Change.Count.CPUS_PER_TASK, context.effective().cpusPerNode()));
            }
            if (asked != null && perTask) {
                changes.add(asked.changeTo(gpus));
            }
        }
        return Optional.of(new ScriptFinding(
                warning(FindingTopic.GPUS, message, 0.95).suggesting(changes).atLine(call.line())));
    }
}
