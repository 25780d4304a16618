package sadvise.rule.script.gpu;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import sadvise.cluster.EffectiveRequest;
import sadvise.job.Change;
import sadvise.job.GpuRequest;
import sadvise.job.Plural;
import sadvise.job.Request;
import sadvise.rule.FindingTopic;
import sadvise.rule.script.ScriptFinding;
import sadvise.rule.script.ScriptRule;
import sadvise.rule.script.ScriptRuleInputs;
import sadvise.script.text.TextEdit;

/** Inside a job with tasks, Lightning starts no processes of its own: srun must start one for each device. */
public final class LightningTasks implements ScriptRule {
    @Override
    public String name() {
        return "lightning-tasks";
    }

    @Override
    public List<ScriptFinding> diagnose(ScriptRuleInputs context) {
        return context.gpuWorkload().firstOf(call -> call.lightningDevices() != null, call -> check(call, context));
    }

    private Optional<ScriptFinding> check(GpuCall call, ScriptRuleInputs context) {
        GpuWorkload work = context.gpuWorkload();
        Request request = context.request();
        int devices = work.count(call.lightningDevices());
        int nodes = work.count(call.option(option -> option.lastName().equals("num_nodes")));
        int gpus = work.gpusOnEachNode();
        boolean launched = call.call().isLaunched();
        StepLayout layout = launched ? StepLayout.of(call.call(), context) : StepLayout.ofJob(context);
        if (call.launcher() != null
                || devices == 0
                || (devices == 1 && nodes < 2)
                || (gpus > 0 && devices > gpus)
                || layout.tasksPerNode() == 0
                || !context.body().isInterpreted(call.call())
                || ignoresSlurm(call, context)
                || (!launched && work.mayStartItselfElsewhere(call))) {
            return Optional.empty();
        }
        if (!launched && request.ntasks() == null && request.ntasksPerNode() == null && nodes < 2) {
            // With no SLURM_NTASKS, it starts the processes of one node by itself.
            return Optional.empty();
        }
        String needs =
                "Lightning needs srun to start one task for each of its " + Plural.of(devices, "device") + " on a node";
        if (layout.tasksPerNode() != devices) {
            String message =
                    needs + ", but there " + (layout.tasksPerNode() == 1 ? "is 1" : "are " + layout.tasksPerNode())
                            + (launched ? "" : "; put srun before it too");
            return found(call, message, layout.followsJob() ? tasksFor(devices, context) : List.of(), List.of());
        }
        if (nodes > 0 && nodes != layout.nodes()) {
            return found(
                    call,
                    "Lightning is told of " + Plural.of(nodes, "node") + ", but the job has " + layout.nodes()
                            + "; write $SLURM_NNODES for num_nodes" + (launched ? "" : ", and put srun before it"),
                    List.of(),
                    List.of());
        }
        if (layout.followsJob() && request.ntasksPerNode() == null && request.ntasks() != null) {
            return found(
                    call,
                    "Lightning refuses a job with --ntasks and no --ntasks-per-node",
                    List.of(new Change.OfCount(Change.Count.NTASKS_PER_NODE, devices)),
                    List.of());
        }
        return launched
                ? Optional.empty()
                : found(
                        call,
                        needs + ", and will wait for them; put srun before it",
                        List.of(),
                        GpuWorkload.startWithSrun(call.call()));
    }

    /** The documented ways to make Lightning start its own processes, and strategies that need none. */
    private static boolean ignoresSlurm(GpuCall call, ScriptRuleInputs context) {
        return List.of("bash", "interactive").contains(context.request().name())
                || context.gpuWorkload().overridesSlurmVariables()
                || call.option(option -> option.lastName().equals("plugins")
                                || (option.lastName().equals("strategy")
                                        && (option.text().equals("dp")
                                                || option.text().contains("spawn"))))
                        != null;
    }

    /** The same CPUs and GPUs, shared among a task for each device. */
    private static List<Change> tasksFor(int devices, ScriptRuleInputs context) {
        Request request = context.request();
        EffectiveRequest effective = context.effective();
        List<Change> changes = new ArrayList<>(List.of(new Change.OfCount(Change.Count.NTASKS_PER_NODE, devices)));
        if (request.ntasks() != null) {
            changes.add(new Change.OfCount(Change.Count.NTASKS, devices * effective.nodes()));
        }
        if (request.cpusPerGpu() == null && (request.cpusPerTask() != null || effective.tasksPerNode() > devices)) {
            changes.add(new Change.OfCount(Change.Count.CPUS_PER_TASK, Math.max(1, effective.cpusPerNode() / devices)));
        }
        if (request.gpus() != null && request.gpus().scope() == GpuRequest.Scope.TASK) {
            changes.add(request.gpus().changeTo(1));
        }
        return changes;
    }

    private Optional<ScriptFinding> found(GpuCall call, String message, List<Change> changes, List<TextEdit> edits) {
        return Optional.of(new ScriptFinding(
                warning(FindingTopic.GPUS, message, 0.9).suggesting(changes).atLine(call.line()), edits));
    }
}
