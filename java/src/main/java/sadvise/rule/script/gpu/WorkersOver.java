package sadvise.rule.script.gpu;

import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sadvise.cluster.EffectiveRequest;
import sadvise.job.Change;
import sadvise.job.MemoryRequest;
import sadvise.job.Plural;
import sadvise.job.Request;
import sadvise.rule.Finding;
import sadvise.rule.FindingTopic;
import sadvise.rule.script.ScriptFinding;
import sadvise.rule.script.ScriptRule;
import sadvise.rule.script.ScriptRuleInputs;
import sadvise.script.shell.ShellWord;
import sadvise.script.text.Span;
import sadvise.script.text.TextEdit;
import sadvise.script.text.Words;

/** A program is told to start far more worker processes, such as PyTorch's data loaders, than the job has CPUs. */
public final class WorkersOver implements ScriptRule {
    private static final Set<String> WORKERS = Set.of(
            "num_workers",
            "n_workers",
            "nworkers",
            "workers",
            "num_worker",
            "dataloader_num_workers",
            "dataloader_workers",
            "num_dataloader_workers",
            "preprocessing_num_workers");

    /** Workers also wait for the disk, so a few more than there are CPUs do no harm. */
    private static final int LEAST_PER_CPU = 2;

    private static final int FEWEST = 4;

    @Override
    public String name() {
        return "workers-over";
    }

    @Override
    public List<ScriptFinding> diagnose(ScriptRuleInputs context) {
        return context.effective().wholeNodes()
                ? List.of()
                : context.gpuWorkload().firstOf(call -> workers(call) != null, call -> check(call, context));
    }

    private static @Nullable ProgramOption workers(GpuCall call) {
        return call.option(option -> WORKERS.contains(option.lastName()));
    }

    private Optional<ScriptFinding> check(GpuCall call, ScriptRuleInputs context) {
        Request request = context.request();
        EffectiveRequest effective = context.effective();
        ProgramOption option = Objects.requireNonNull(workers(call));
        int workers = context.gpuWorkload().count(option);
        // Each of srun's tasks starts its own workers, unless the count is that of the tasks themselves.
        boolean perTask = request.cpusPerTask() != null
                && workers != effective.tasks()
                && call.call().isLaunched()
                && StepLayout.of(call.call(), context).followsJob();
        int cpus = perTask ? request.taskCpus() : call.call().isLaunched() ? effective.cpus() : effective.cpusPerNode();
        if (workers < FEWEST
                || workers < (long) LEAST_PER_CPU * cpus
                || (call.launcher() == null && !context.body().isInterpreted(call.call()))
                || !knowsCpus(context)
                || fetches(call)) {
            return Optional.empty();
        }
        TrainingLauncher launcher = call.launcher();
        int processes = launcher == null ? 1 : Math.max(1, context.gpuWorkload().processesOnNode(launcher));
        long all = (long) workers * processes;
        String message = option.shown() + " starts " + workers + " workers "
                + (processes > 1 ? "for each of " + processes + " processes " : "") + "on "
                + (perTask && effective.tasks() > 1 ? "each task's " : "") + Plural.of(cpus, "CPU");
        Finding finding = warning(FindingTopic.CPUS, message, 0.7 * (1 - (double) cpus / workers))
                .atLine(call.line());
        boolean memoryFollowsCpus = request.memory() != null && request.memory().kind() == MemoryRequest.Kind.PER_CPU;
        if (cpus == 1
                && effective.tasksPerNode() == 1
                && request.cpusPerGpu() == null
                && !memoryFollowsCpus
                && context.fitsOneNode(workers)) {
            int wanted = all <= Integer.MAX_VALUE && context.fitsOneNode(all) ? (int) all : workers;
            return Optional.of(new ScriptFinding(finding.withMessage(message + ", where they take turns")
                    .suggesting(List.of(new Change.OfCount(Change.Count.CPUS_PER_TASK, wanted)))));
        }
        // A launcher's processes would each take all of the CPUs, and a variable may have other uses.
        ShellWord value = Objects.requireNonNull(option.value());
        boolean follows =
                request.cpusPerTask() != null && call.launcher() == null && (perTask || effective.tasks() == 1);
        Span place = follows && !value.raw().contains("$") ? value.spanForVariable() : null;
        return Optional.of(new ScriptFinding(
                finding.withMessage(
                        message + "; ask for more with --cpus-per-" + (request.cpusPerGpu() == null ? "task" : "gpu")
                                + ", or " + (follows ? "write $SLURM_CPUS_PER_TASK for" : "lower") + " the number"),
                place == null ? List.of() : List.of(new TextEdit(place, "$SLURM_CPUS_PER_TASK"))));
    }

    /** Without the cluster, a job that picks nodes, and neither CPUs nor memory, may well get a share of the node by default. */
    private static boolean knowsCpus(ScriptRuleInputs context) {
        Request request = context.request();
        return !request.layout().custom()
                && (request.cpusPerTask() != null
                        || request.cpusPerGpu() != null
                        || !context.jobOnCluster()
                                .cluster()
                                .partitionsFor(request)
                                .isEmpty()
                        || request.memory() != null
                        || request.ntasks() != null
                        || (request.partitions().isEmpty()
                                && request.constraint().isEmpty()
                                && request.nodes() == null
                                && !context.reading().directives().isEmpty()));
    }

    /** Downloads and the clients of a server wait on the network, and need no CPU each. */
    private static boolean fetches(GpuCall call) {
        return call.call().arguments().stream()
                .limit(2)
                .map(word -> Words.baseName(word.text()).toLowerCase(Locale.ROOT))
                .anyMatch(word -> Stream.of("download", "upload", "fetch", "crawl", "scrape", "client")
                        .anyMatch(word::contains));
    }
}
