package sadvise.analysis.job;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import sadvise.cluster.Cluster;
import sadvise.cluster.EffectiveRequest;
import sadvise.history.Allocation;
import sadvise.history.Run;
import sadvise.job.GpuRequest;
import sadvise.job.Memory;
import sadvise.job.MemoryRequest;
import sadvise.job.Request;
import sadvise.job.SlurmOption;
import sadvise.scheduler.slurm.accounting.JobRecord;
import sadvise.scheduler.slurm.accounting.Step;
import sadvise.scheduler.slurm.text.SlurmValues;
import sadvise.script.option.ResolvedOptions;
import sadvise.script.submit.SbatchReading;

/**
 * The request that would submit a job again. Accounting records totals, and a suggestion must keep the user's own kind
 * of option, so the form comes from the script and command line where they still account for what the job held.
 *
 * @param taskLayoutKnown false when it is a guess whether CPUs were asked for as tasks or for each task
 * @param memoryKindKnown false when it is a guess whether memory was asked for each node or each CPU
 */
public record OriginalRequest(Request request, boolean taskLayoutKnown, boolean memoryKindKnown) {
    /**
     * Works it out.
     *
     * @param script the script's text, if it is at hand
     * @param queued the options that the controller shows; empty once it has forgotten the job
     */
    public static OriginalRequest of(
            JobRecord job, @Nullable String script, List<SlurmOption> queued, Cluster cluster) {
        Run run = job.run();
        Request typed = withNameAndPartition(
                SbatchReading.read(
                                script,
                                "",
                                job.options().stream()
                                        .map(SlurmOption::toString)
                                        .toList(),
                                Map.of())
                        .components()
                        .get(0)
                        .request(),
                run);
        Request shown = withNameAndPartition(ResolvedOptions.toRequest(queued), run);
        boolean whole = script != null
                || (run.signature().script().isEmpty()
                        && !run.signature().lineDigest().isEmpty());
        Optional<Request> form = accountsFor(typed, run, cluster, whole)
                ? Optional.of(typed)
                : Optional.of(shown).filter(request -> !queued.isEmpty() && accountsFor(request, run, cluster, true));
        Request.Builder request = form.orElseGet(() -> fromSteps(typed, job)).toBuilder();
        Allocation held = run.allocation();
        if (held.timeLimit() != null) {
            request.time(held.timeLimit());
        }
        if (held.gpus() > 0 && request.build().gpus() == null) {
            request.gpus(new GpuRequest(
                    GpuRequest.Scope.GRES, "", Math.max(1, held.gpus() / Math.max(1, held.nodes()))));
        }
        MemoryRequest asked = typed.memory() != null ? typed.memory() : shown.memory();
        boolean byDefault = typed.memory() == null
                && whole
                && Objects.equals(
                        EffectiveRequest.of(request.memory(null).build(), cluster)
                                .totalMemory(),
                        held.memory());
        return new OriginalRequest(
                request.memory(byDefault ? null : memory(asked, held)).build(),
                form.isPresent(),
                asked != null || whole);
    }

    private static Request withNameAndPartition(Request request, Run run) {
        return request.toBuilder()
                .name(run.name())
                .account(run.account())
                .qos(run.qos())
                .partitions(run.partition().isEmpty() ? List.of() : SlurmValues.split(run.partition(), ","))
                .build();
    }

    /** Slurm rounds CPUs up to whole cores or nodes, which is believed only of a request that is known in full. */
    private static boolean accountsFor(Request request, Run run, Cluster cluster, boolean knownInFull) {
        EffectiveRequest effective = EffectiveRequest.of(request, cluster);
        Allocation held = run.allocation();
        int extra = held.cpus() - effective.cpus();
        boolean cpus = extra == 0
                || (knownInFull
                        && (held.cpus() == 0 || (extra > 0 && (effective.wholeNodes() || extra <= effective.tasks()))));
        return cpus
                && (held.nodes() == 0
                        || held.nodes() == effective.nodes()
                        || (!effective.nodesKnown() && held.nodes() > effective.nodes()));
    }

    private static Request fromSteps(Request typed, JobRecord job) {
        int nodes = Math.max(1, job.run().allocation().nodes());
        int cpus = Math.max(nodes, job.run().allocation().cpus());
        int launched = job.steps().stream()
                .filter(Step::isLaunched)
                .mapToInt(Step::tasks)
                .max()
                .orElse(0);
        int tasks = launched >= nodes && cpus % launched == 0 ? launched : cpus % nodes == 0 ? nodes : cpus;
        return typed.toBuilder()
                .nodes(nodes)
                .ntasks(tasks > nodes ? tasks : null)
                .ntasksPerNode(null)
                .cpusPerTask(cpus / tasks)
                .minCpus(null)
                .cpusPerGpu(null)
                .build();
    }

    private static @Nullable MemoryRequest memory(@Nullable MemoryRequest asked, Allocation held) {
        if (held.memory() == null || (asked != null && asked.amount().isZero())) {
            return asked;
        }
        MemoryRequest.Kind kind = asked == null ? MemoryRequest.Kind.PER_NODE : asked.kind();
        return new MemoryRequest(
                kind,
                Memory.ofMib(held.memory()
                        .dividedBy(
                                switch (kind) {
                                    case PER_NODE -> held.nodes();
                                    case PER_CPU -> held.cpus();
                                    case PER_GPU -> held.gpus();
                                })
                        .mib()));
    }
}
