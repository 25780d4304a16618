package sadvise.rule.script.parallel;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import sadvise.cluster.EffectiveRequest;
import sadvise.job.Change;
import sadvise.job.MemoryRequest;
import sadvise.job.Plural;
import sadvise.job.Request;
import sadvise.rule.Finding;
import sadvise.rule.FindingTopic;
import sadvise.rule.script.ParallelCount;
import sadvise.rule.script.ProgramCall;
import sadvise.rule.script.ScriptFinding;
import sadvise.rule.script.ScriptRule;
import sadvise.rule.script.ScriptRuleInputs;
import sadvise.rule.script.ScriptWorkload;
import sadvise.script.shell.ShellWord;
import sadvise.script.text.TextEdit;

/** More threads or ranks written into the script than the job has CPUs. */
public final class ThreadsOver implements ScriptRule {
    /** So many threads, with a node but no CPUs or memory asked, are written for a site that gives nodes whole. */
    private static final int A_WHOLE_NODE = 32;

    @Override
    public String name() {
        return "threads-over";
    }

    @Override
    public List<ScriptFinding> diagnose(ScriptRuleInputs context) {
        if (!context.canAnalyzeBody() || context.effective().wholeNodes() || !knowsCpus(context)) {
            return List.of();
        }
        return Stream.concat(threads(context).stream(), ranks(context).stream()).toList();
    }

    /** Without the cluster, a job that names nodes or GPUs but no CPUs may well get many by default. */
    private static boolean knowsCpus(ScriptRuleInputs context) {
        Request request = context.request();
        if (request.cpusPerTask() != null || request.cpusPerGpu() != null) {
            return true;
        }
        if (request.gpus() != null
                || Stream.of("ntasks-per-socket", "ntasks-per-core", "cores-per-socket", "extra-node-info")
                        .anyMatch(name -> context.option(name).isPresent())) {
            return false;
        }
        return knowsCluster(context)
                || CountVariables.setsTasks(request)
                || (request.nodes() == null && !context.reading().directives().isEmpty());
    }

    private static boolean knowsCluster(ScriptRuleInputs context) {
        return !context.jobOnCluster()
                .cluster()
                .partitionsFor(context.request())
                .isEmpty();
    }

    /** Whoever is given whole nodes counts them, and has no need to ask for memory. */
    private static boolean sharesNodes(Request request) {
        return request.memory() != null
                ? !request.memory().amount().isZero()
                : request.nodes() == null && request.ntasks() != null;
    }

    private Optional<ScriptFinding> threads(ScriptRuleInputs context) {
        Request request = context.request();
        EffectiveRequest effective = context.effective();
        ScriptWorkload body = context.body();
        int perTask = request.taskCpus();
        if (body.threads().stream().noneMatch(count -> count.number() > perTask)) {
            return Optional.empty();
        }
        boolean launches = body.namesLauncher();
        // Ranks with threads but no CPUs for each are how jobs are written where nodes are given whole.
        if (launches && request.cpusPerTask() == null && !knowsCluster(context) && !sharesNodes(request)) {
            return Optional.empty();
        }
        boolean perRank = (request.cpusPerTask() != null || effective.cpus() == effective.tasks())
                && effective.tasks() > 1
                && launchesEveryTask(body, effective.tasks());
        int cpus = perRank ? perTask : mostOnOneNode(context);
        List<ParallelCount> over = over(
                body.threads(),
                count -> count.number() > (count.call() == null || count.isLaunched() ? cpus : mostOnOneNode(context)));
        if (over.isEmpty()) {
            return Optional.empty();
        }
        ParallelCount worst = ParallelCount.largest(over);
        if (!knowsCluster(context)
                && request.nodes() != null
                && effective.cpus() == 1
                && request.cpusPerTask() == null
                && request.memory() == null
                && worst.number() >= A_WHOLE_NODE) {
            return Optional.empty();
        }
        String message = worst.name() + " starts " + worst.number() + " threads on " + (perRank ? "each task's " : "")
                + Plural.of(cpus, "CPU") + elsewhere(over);
        Finding finding;
        List<TextEdit> edits = List.of();
        boolean memoryFollowsCpus = request.memory() != null && request.memory().kind() == MemoryRequest.Kind.PER_CPU;
        if (effective.cpus() == 1
                && request.cpusPerTask() == null
                && request.cpusPerGpu() == null
                && !memoryFollowsCpus
                && context.fitsOneNode(worst.number())) {
            finding = finding(message + ", as no more were asked for", worst, cpus)
                    .suggesting(List.of(new Change.OfCount(Change.Count.CPUS_PER_TASK, worst.number())));
        } else if (launches && effective.tasks() > 1 && request.cpusPerTask() == null) {
            // All of a node's CPUs for each of several ranks would be no better.
            finding = finding(
                    message + "; ask for --cpus-per-task=" + worst.number() + ", or lower the number", worst, cpus);
        } else if (runsSideBySide(over, context)) {
            finding = finding(message + "; share the CPUs among what runs side by side", worst, cpus);
        } else {
            String variable = CountVariables.forThreads(request, effective, launches);
            finding = finding(message + "; write " + variable + " for the number", worst, cpus);
            edits = CountVariables.replace(body, over, variable);
        }
        return Optional.of(new ScriptFinding(finding, edits));
    }

    /** Whether several processes would each get all of the CPUs, if the counts were made to follow the request. */
    private static boolean runsSideBySide(List<ParallelCount> over, ScriptRuleInputs context) {
        ScriptWorkload body = context.body();
        Stream<ParallelCount> ranks = Stream.concat(
                body.ranks().stream(),
                body.computeCalls().stream()
                        .flatMap(call ->
                                ParallelCount.find(call.program(), List.of("-ntmpi"), call.arguments(), call)
                                        .stream()));
        return (body.script().background() && over.size() > 1)
                || (context.effective().tasks() == 1 && ranks.anyMatch(count -> count.number() > 1));
    }

    /** Slurm may put more tasks on the first node than its even share. */
    private static int mostOnOneNode(ScriptRuleInputs context) {
        EffectiveRequest effective = context.effective();
        return context.request().ntasksPerNode() != null || effective.tasks() == effective.nodes()
                ? effective.cpusPerNode()
                : Math.max(effective.cpusPerNode(), effective.cpus() - effective.nodes() + 1);
    }

    /** A launcher starts one rank for each task, unless its options say otherwise. */
    private static boolean launchesEveryTask(ScriptWorkload body, int tasks) {
        List<ProgramCall> work = body.computeCalls();
        return !work.isEmpty()
                && work.stream()
                        .allMatch(call -> call.isLaunched()
                                && call.launcherOptions().stream().allMatch(word -> keepsLayout(word, tasks)));
    }

    private static boolean keepsLayout(ShellWord option, int tasks) {
        return List.of("-n", "-np", "-u", "-l", Integer.toString(tasks), "--ntasks=" + tasks)
                        .contains(option.text())
                || option.text().startsWith("--mpi=")
                || List.of("$SLURM_NTASKS", "${SLURM_NTASKS}").contains(option.raw());
    }

    private Optional<ScriptFinding> ranks(ScriptRuleInputs context) {
        Request request = context.request();
        int cpus = context.effective().cpus();
        if (context.body().ranks().isEmpty()
                || context.body()
                        .mentions("--oversubscribe", "-oversubscribe", "--overcommit", "-O", "--use-hwthread-cpus")
                || context.option("overcommit").isPresent()
                || (!knowsCluster(context)
                        && !sharesNodes(request)
                        && request.nodes() != null
                        && !Integer.valueOf(1).equals(request.ntasks())
                        && context.effective().tasks() == context.effective().nodes()
                        && request.cpusPerTask() == null)) {
            return Optional.empty();
        }
        List<ParallelCount> over = over(context.body().ranks(), count -> count.number() > cpus);
        if (over.isEmpty()) {
            return ranksOverTasks(context);
        }
        ParallelCount worst = ParallelCount.largest(over);
        String message =
                worst.name() + " starts " + worst.number() + " ranks on " + Plural.of(cpus, "CPU") + elsewhere(over);
        // With one CPU, following the request would make a parallel program serial.
        if (!CountVariables.setsTasks(request) || (cpus == 1 && request.ntasksPerNode() == null)) {
            Change tasks = new Change.OfCount(Change.Count.NTASKS, worst.number());
            return Optional.of(new ScriptFinding(finding(message, worst, cpus).suggesting(List.of(tasks))));
        }
        if (context.body().hasFixedRanks()) {
            return Optional.of(new ScriptFinding(finding(message + "; ask for as many tasks", worst, cpus)));
        }
        return Optional.of(new ScriptFinding(
                finding(message + "; write " + CountVariables.TASKS + " for the number", worst, cpus),
                CountVariables.replace(context.body(), over, CountVariables.TASKS)));
    }

    /** Open MPI has one slot for each task, whatever its CPUs. Other MPIs start the ranks anyway. */
    private Optional<ScriptFinding> ranksOverTasks(ScriptRuleInputs context) {
        int tasks = context.effective().tasks();
        ScriptWorkload body = context.body();
        List<ParallelCount> over = over(
                body.ranks(),
                count -> count.number() > tasks
                        && count.name().startsWith("mpi")
                        && count.call() != null
                        && count.call().launcherOptions().size() == 2);
        if (over.isEmpty()
                || context.request().cpusPerTask() == null
                || !CountVariables.setsTasks(context.request())
                || body.calls().stream().noneMatch(ThreadsOver::loadsOpenMpi)
                || body.text().contains("_MCA_")) {
            return Optional.empty();
        }
        ParallelCount worst = ParallelCount.largest(over);
        String message = worst.name() + " starts " + worst.number() + " ranks in a job of " + Plural.of(tasks, "task")
                + ", which Open MPI refuses; ask for a task for each rank";
        List<Change> changes = context.request().ntasksPerNode() != null
                ? List.of()
                : List.of(
                        new Change.OfCount(Change.Count.NTASKS, worst.number()),
                        new Change.OfCount(
                                Change.Count.CPUS_PER_TASK, context.effective().cpus() / worst.number()));
        return Optional.of(new ScriptFinding(finding(message, worst, tasks).suggesting(changes)));
    }

    private static boolean loadsOpenMpi(ProgramCall call) {
        return (call.program().equals("module") || call.program().equals("ml"))
                && call.arguments().stream()
                        .noneMatch(word ->
                                List.of("unload", "rm", "swap", "switch").contains(word.text()))
                && call.arguments().stream()
                        .anyMatch(word -> word.text().toLowerCase(Locale.ROOT).contains("openmpi"));
    }

    /** Of two branches that give the same count, the job is taken to run the one that fits. */
    private static List<ParallelCount> over(List<ParallelCount> counts, Predicate<ParallelCount> isOver) {
        Set<String> fitInABranch = counts.stream()
                .filter(count -> count.command().nested() && !isOver.test(count))
                .map(ParallelCount::name)
                .collect(Collectors.toSet());
        return counts.stream()
                .filter(isOver)
                .filter(count -> !(count.command().nested() && fitInABranch.contains(count.name())))
                .toList();
    }

    private static String elsewhere(List<ParallelCount> counts) {
        return counts.size() == 1 ? "" : " (and " + (counts.size() - 1) + " more like it)";
    }

    private Finding finding(String message, ParallelCount worst, int cpus) {
        return warning(FindingTopic.CPUS, message, 0.6 * (1 - (double) cpus / worst.number()))
                .atLine(worst.line());
    }
}
