package sadvise.rule.script.parallel;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import sadvise.cluster.EffectiveRequest;
import sadvise.job.Change;
import sadvise.job.GpuRequest;
import sadvise.job.MemoryRequest;
import sadvise.rule.Finding;
import sadvise.rule.FindingTopic;
import sadvise.rule.script.ParallelCount;
import sadvise.rule.script.ProgramCall;
import sadvise.rule.script.ScriptFinding;
import sadvise.rule.script.ScriptRule;
import sadvise.rule.script.ScriptRuleInputs;
import sadvise.rule.script.ScriptWorkload;
import sadvise.script.shell.ShellWord;
import sadvise.script.text.Words;

/** Several nodes, and nothing that starts work on any but the first. */
public final class NoLauncher implements ScriptRule {
    private static final int LONG_SLEEP_SECONDS = 600;

    /** Whoever gives a Python or R program more nodes than this likely has a framework that uses them. */
    private static final int MOST_BY_MISTAKE = 8;

    @Override
    public String name() {
        return "no-launcher";
    }

    @Override
    public List<ScriptFinding> diagnose(ScriptRuleInputs context) {
        int nodes = context.effective().nodes();
        if (nodes < 2
                || !context.canAnalyzeBody()
                || !context.request().nodeList().isEmpty()) {
            return List.of();
        }
        ScriptWorkload body = context.body();
        if (body.calls().isEmpty()
                || body.namesLauncher()
                || body.hidesCommands()
                || body.mentions("SLURM_NNODES", "SLURM_JOB_NUM_NODES")
                || onlyHoldsNodes(body)
                || (CountVariables.setsTasks(context.request()) && body.maySpawnWorkers())
                || body.computeCalls().stream().anyMatch(call -> mayBeDriver(call, body, nodes))) {
            return List.of();
        }
        List<Change> suggest = new ArrayList<>(List.of(new Change.OfCount(Change.Count.NODES, 1)));
        if (context.request().ntasks() != null) {
            suggest.add(new Change.OfCount(Change.Count.NTASKS, tasksOnOneNode(context)));
        }
        GpuRequest gpus = context.request().gpus();
        if (gpus != null && gpus.scope() == GpuRequest.Scope.JOB) {
            suggest.add(gpus.changeTo(context.effective().gpusPerNode()));
        }
        List<ProgramCall> work = body.computeCalls().isEmpty() ? body.calls() : body.computeCalls();
        String message = nodes + " nodes asked, but nothing starts work on the other "
                + (nodes == 2 ? "one" : Integer.toString(nodes - 1))
                + context.gpuWorkload()
                        .launcherName()
                        .map(name -> "; start " + name + " with srun and tell it of all " + nodes)
                        .orElse("; start an MPI program with srun")
                + ", or ask for one node";
        Finding finding = warning(FindingTopic.NODES, message, 1 - 1.0 / nodes).suggesting(suggest);
        return List.of(new ScriptFinding(
                finding.atLine(work.get(work.size() - 1).command().line())));
    }

    /** One node's share, or as many of the tasks as the script's threads would use if a node can hold them. */
    private static int tasksOnOneNode(ScriptRuleInputs context) {
        EffectiveRequest effective = context.effective();
        int share = effective.tasksPerNode();
        int perTask = context.request().taskCpus();
        int threads = context.body().threads().stream()
                .mapToInt(ParallelCount::number)
                .max()
                .orElse(0);
        int used = Math.min(effective.tasks(), threads / perTask);
        MemoryRequest memory = context.request().memory();
        boolean mayGrow = context.request().ntasksPerNode() == null
                && (memory == null || memory.kind() != MemoryRequest.Kind.PER_CPU);
        return used > share && mayGrow && context.fitsOneNode((long) used * perTask) ? used : share;
    }

    /** A makefile's recipe may hold the launcher, and so may a program that is told of nodes or given very many. */
    private static boolean mayBeDriver(ProgramCall call, ScriptWorkload body, int nodes) {
        List<String> arguments = call.arguments().stream()
                .map(word -> word.text().toLowerCase(Locale.ROOT))
                .toList();
        if (call.program().equals("make")) {
            return arguments.stream()
                    .anyMatch(word -> word.startsWith("run") || word.equals("test") || word.equals("check"));
        }
        return body.isInterpreted(call)
                && (nodes > MOST_BY_MISTAKE
                        || arguments.stream().anyMatch(word -> word.startsWith("-") && word.contains("nodes")));
    }

    /** A job that only sleeps for long keeps nodes for its owner to log in to. */
    private static boolean onlyHoldsNodes(ScriptWorkload body) {
        return body.computeCalls().isEmpty()
                && body.calls().stream()
                        .anyMatch(call -> call.program().equals("sleep")
                                && (call.command().nested()
                                        || call.arguments().stream().anyMatch(NoLauncher::mayBeLong)));
    }

    private static boolean mayBeLong(ShellWord length) {
        Integer seconds = Words.number(length.text());
        return seconds == null || seconds >= LONG_SLEEP_SECONDS;
    }
}
