package sadvise.rule.script.parallel;

import java.util.List;
import java.util.Optional;
import sadvise.cluster.EffectiveRequest;
import sadvise.job.Change;
import sadvise.job.Request;
import sadvise.rule.FindingTopic;
import sadvise.rule.script.ParallelCount;
import sadvise.rule.script.ScriptFinding;
import sadvise.rule.script.ScriptRule;
import sadvise.rule.script.ScriptRuleInputs;
import sadvise.rule.script.ScriptWorkload;

/** Tasks asked for as if they were threads, which Slurm is then free to spread over several nodes. */
public final class ThreadsMaySpan implements ScriptRule {
    @Override
    public String name() {
        return "threads-may-span";
    }

    @Override
    public List<ScriptFinding> diagnose(ScriptRuleInputs context) {
        Request request = context.request();
        EffectiveRequest effective = context.effective();
        if (effective.tasks() < 2
                || effective.nodesKnown()
                || effective.nodes() > 1
                || effective.wholeNodes()
                || !request.nodeList().isEmpty()
                || !context.canAnalyzeBody()) {
            return List.of();
        }
        ScriptWorkload body = context.body();
        int perTask = request.taskCpus();
        Optional<ParallelCount> threaded = body.threads().stream()
                .filter(count -> count.number() > perTask
                        || (count.literal() == null && !count.value().raw().contains("CPUS_PER_TASK")))
                .findFirst();
        if (threaded.isEmpty() || body.namesLauncher() || body.hidesCommands() || body.maySpawnWorkers()) {
            return List.of();
        }
        List<Change> suggest =
                context.fitsOneNode(effective.cpus()) ? List.of(new Change.OfCount(Change.Count.NODES, 1)) : List.of();
        String message = effective.tasks() + " tasks may be spread over several nodes, but the threads of "
                + threaded.get().name() + " can use only the first";
        return List.of(new ScriptFinding(warning(FindingTopic.CPUS, message, 0.5)
                .suggesting(suggest)
                .atLine(threaded.get().line())));
    }
}
