package sadvise.analysis.job;

import java.io.File;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import sadvise.cluster.Cluster;
import sadvise.cluster.EffectiveRequest;
import sadvise.cluster.ExpectedAllocation;
import sadvise.context.UserAdvisor;
import sadvise.context.UserData;
import sadvise.engine.Job;
import sadvise.history.Allocation;
import sadvise.history.Run;
import sadvise.job.GpuRequest;
import sadvise.job.InputException;
import sadvise.job.Memory;
import sadvise.job.MemoryRequest;
import sadvise.job.Request;
import sadvise.job.RequestBuilder;
import sadvise.job.SlurmOption;
import sadvise.job.Submission;
import sadvise.scheduler.slurm.accounting.JobRecord;
import sadvise.scheduler.slurm.accounting.Step;
import sadvise.scheduler.slurm.text.SlurmValues;
import sadvise.script.option.ResolvedOptions;
import sadvise.script.submit.SbatchReading;
import sadvise.script.submit.ScriptBody;
import sadvise.script.submit.WorkflowEngines;
import sadvise.system.ScriptFile;

/**
 * The request that would submit a job again. Accounting records totals, and a suggestion must keep the user's own kind
 * of option, so the form comes from the script and command line where they still account for what the job held.
 *
 * @param taskLayoutKnown false when it is a guess whether CPUs were asked for as tasks or for each task
 * @param memoryKindKnown false when it is a guess whether memory was asked for each node or each CPU
 * @param script the script's text; null unless it is the caller's, and unchanged since the job was submitted
 * @param reading the script and the recorded options, as sbatch reads them
 */
record OriginalRequest(
        Request request,
        boolean taskLayoutKnown,
        boolean memoryKindKnown,
        @Nullable String script,
        SbatchReading reading) {
    /**
     * Rebuilds a job's request.
     *
     * @param queued the options that the controller shows; empty once it has forgotten the job
     */
    static OriginalRequest of(JobRecord job, List<SlurmOption> queued, UserAdvisor advisor) {
        Run run = job.run();
        Cluster cluster = advisor.data().cluster();
        String script = run.user().equals(advisor.session().terminal().userName()) ? unchangedScript(run) : null;
        SbatchReading reading = SbatchReading.read(
                script, "", job.options().stream().map(SlurmOption::toString).toList(), Map.of());
        Request typed = withNameAndPartition(reading.components().get(0).request(), run);
        Request shown = withNameAndPartition(ResolvedOptions.toRequest(queued), run);
        boolean whole = script != null
                || (run.signature().script().isEmpty()
                        && !run.signature().lineDigest().isEmpty());
        Optional<Request> form = accountsFor(typed, run, cluster, whole)
                ? Optional.of(typed)
                : Optional.of(shown).filter(request -> !queued.isEmpty() && accountsFor(request, run, cluster, true));
        RequestBuilder request = form.orElseGet(() -> fromSteps(typed, job)).toBuilder();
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
                request.memory(
                                byDefault
                                        ? null
                                        : memory(
                                                asked,
                                                held,
                                                EffectiveRequest.of(request.build(), cluster)
                                                        .allocation()))
                        .build(),
                form.isPresent(),
                asked != null || whole,
                script,
                reading);
    }

    /** Of the CPUs that it held, those that it chose to have. The others are hyperthreads that came with its cores. */
    int chosenCpus(Allocation held, Cluster cluster) {
        EffectiveRequest effective = EffectiveRequest.of(request, cluster);
        int cores = Math.max(1, held.cpus() / cluster.mostCpusPerCore(request));
        if (!taskLayoutKnown || cores <= Math.max(1, held.nodes())) {
            return cores;
        }
        return effective.wholeNodes() ? cores : Math.min(held.cpus(), effective.cpus());
    }

    /** The job that submitting it again now would be. */
    Job resubmitted(Run run, @Nullable Memory inputs, UserAdvisor advisor) {
        UserData data = advisor.data();
        String path = run.signature().script();
        String digest = script == null ? "" : ScriptBody.digest(script);
        boolean heterogeneous = run.id().contains("+");
        Submission submission =
                new Submission(data.user(), data.now(), request, run.signature(), "", script, digest, inputs);
        return new Job(
                submission,
                script == null || heterogeneous ? null : reading,
                advisor.session().jobSettings(path, script),
                heterogeneous,
                WorkflowEngines.wrote(run.name(), path, Objects.requireNonNullElse(script, "")),
                Job.kindOf(submission),
                List.of());
    }

    private static @Nullable String unchangedScript(Run run) {
        File file = new File(run.signature().script());
        if (!file.isFile()
                || run.submit() == null
                || file.lastModified() > run.submit().plusSeconds(1).toEpochMilli()) {
            return null;
        }
        try {
            return ScriptFile.textOf(file.getPath());
        } catch (InputException unreadable) {
            return null;
        }
    }

    private static Request withNameAndPartition(Request request, Run run) {
        return request.toBuilder()
                .name(run.name())
                .account(run.account())
                .qos(run.qos())
                .clusters(List.of())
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
                        && (held.cpus() == 0
                                || (extra > 0
                                        && (effective.wholeNodes()
                                                || extra <= effective.tasks()
                                                || held.cpus()
                                                        == effective
                                                                .allocation()
                                                                .cpus()))));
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
                .maxNodes(nodes)
                .ntasks(tasks > nodes ? tasks : null)
                .ntasksPerNode(null)
                .cpusPerTask(cpus / tasks)
                .minCpus(null)
                .threadsPerCore(null)
                .cpusPerGpu(null)
                .build();
    }

    private static @Nullable MemoryRequest memory(
            @Nullable MemoryRequest asked, Allocation held, ExpectedAllocation expected) {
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
                                    case PER_CPU ->
                                        held.cpus() == expected.cpus() ? expected.usableCpus() : held.cpus();
                                    case PER_GPU -> held.gpus();
                                })
                        .mib()));
    }
}
