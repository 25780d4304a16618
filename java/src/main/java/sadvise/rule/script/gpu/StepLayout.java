package sadvise.rule.script.gpu;

import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import sadvise.cluster.EffectiveRequest;
import sadvise.job.GpuRequest;
import sadvise.rule.script.ProgramCall;
import sadvise.rule.script.ScriptRuleInputs;
import sadvise.script.shell.ShellWord;
import sadvise.script.submit.SubmitCommandLine;
import sadvise.script.text.Words;

/**
 * Where the copies of a command run. A count is 0 when it cannot be told.
 *
 * @param followsJob whether the job's request alone decides it, with no count given to srun
 */
record StepLayout(int nodes, int tasksPerNode, boolean followsJob) {
    private static final StepLayout UNKNOWN = new StepLayout(0, 0, false);

    static StepLayout ofJob(ScriptRuleInputs context) {
        EffectiveRequest effective = context.effective();
        return effective.nodesKnown()
                        && effective.tasks() % effective.nodes() == 0
                        && context.request().ntasksPerGpu() == null
                        && !(context.request().gpus() != null
                                && context.request().gpus().scope() == GpuRequest.Scope.JOB
                                && context.option("gpus-per-task").isPresent())
                        && context.option("ntasks-per-socket").isEmpty()
                ? new StepLayout(effective.nodes(), effective.tasksPerNode(), true)
                : UNKNOWN;
    }

    static StepLayout of(ProgramCall call, ScriptRuleInputs context) {
        if (!call.isLaunched()) {
            return new StepLayout(1, 1, false);
        }
        if (!call.launcher().equals("srun") || context.gpuWorkload().overridesSlurmVariables()) {
            return UNKNOWN;
        }
        List<String> words =
                call.launcherOptions().stream().map(ShellWord::text).toList();
        SubmitCommandLine srun = SubmitCommandLine.parse("srun", words);
        StepLayout job = ofJob(context);
        if (srun.components().size() > 1
                || Stream.of("nodelist", "exclude", "relative", "ntasks-per-gpu", "multi-prog")
                        .anyMatch(name -> srun.value(name).isPresent())) {
            return UNKNOWN;
        }
        Optional<String> nodes = srun.value("nodes");
        Optional<String> tasks = srun.value("ntasks");
        Optional<String> perNode = srun.value("ntasks-per-node");
        if (nodes.isEmpty() && tasks.isEmpty() && perNode.isEmpty()) {
            return job;
        }
        int onNodes = nodes.map(StepLayout::number).orElse(job.nodes);
        if (tasks.isEmpty()) {
            // With the job's --ntasks in its environment, srun does not simply multiply the other two.
            return perNode.isEmpty() || context.request().ntasks() != null
                    ? UNKNOWN
                    : new StepLayout(onNodes, number(perNode.get()), false);
        }
        int count = number(tasks.get());
        return count == 0 || onNodes == 0 || count % onNodes != 0
                ? UNKNOWN
                : new StepLayout(onNodes, count / onNodes, false);
    }

    private static int number(String text) {
        return Objects.requireNonNullElse(Words.number(text), 0);
    }
}
