package sadvise.analysis.scaling;

import java.io.File;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import sadvise.cluster.Cluster;
import sadvise.cluster.EffectiveRequest;
import sadvise.cluster.EligibleNodes;
import sadvise.context.SbatchArguments;
import sadvise.context.SbatchInvocation;
import sadvise.job.Change;
import sadvise.job.InputException;
import sadvise.job.Memory;
import sadvise.job.MemoryRequest;
import sadvise.job.Request;
import sadvise.job.Rounding;
import sadvise.job.User;
import sadvise.script.submit.SbatchReading;
import sadvise.system.ScriptFile;
import sadvise.system.terminal.Terminal;

/**
 * One run of a scaling test.
 *
 * @param cpus for the whole job
 * @param changes the options that give it those CPUs, with the memory and time that it then needs
 * @param limit null when there is none
 */
public record ScalingTrial(
        int cpus, List<Change> changes, @Nullable Duration limit) {
    /** The request of a script that is to be tested. Throws if a test cannot vary it. */
    public static Request requestOf(Terminal terminal, String script, SbatchArguments words) throws InputException {
        if (!new File(script).isFile() && new File(script).exists()) {
            throw new InputException(script + ": not a regular file, and each trial must read it again");
        }
        SbatchReading reading = read(terminal, script, words);
        if (!reading.problems().isEmpty()) {
            throw new InputException("sbatch would refuse " + script + ": "
                    + reading.problems().get(0).cause());
        }
        SbatchReading.Component only = reading.components().get(0);
        if (reading.components().size() > 1) {
            throw new InputException(script + " is a heterogeneous job, which has no one count of CPUs to vary");
        }
        for (String option : List.of("wrap", "wait", "test-only", "clusters")) {
            if (only.option(option).isPresent()) {
                throw new InputException("a scaling test cannot run with --" + option);
            }
        }
        return only.request();
    }

    static SbatchReading read(Terminal terminal, String script, SbatchArguments words) throws InputException {
        return SbatchInvocation.ofScript(terminal, script, ScriptFile.textOf(script), words)
                .reading();
    }

    /** The trials of a request on some counts of CPUs. A job of one task gets more CPUs, and any other more tasks. */
    public static List<ScalingTrial> plan(Request request, User user, Cluster cluster, List<Integer> counts)
            throws InputException {
        if (!cluster.accounting().stored()) {
            throw new InputException("this cluster keeps no record of jobs, so a test could not be measured");
        }
        if (request.array() != null && request.array().tasks() > 1) {
            throw new InputException("the script is an array of "
                    + request.array().tasks() + " tasks; test one of them, by adding: -- --array=INDEX");
        }
        EffectiveRequest usual = EffectiveRequest.of(request, cluster);
        List<ScalingTrial> trials = new ArrayList<>();
        for (int cpus : counts) {
            List<Change> changes = new ArrayList<>(counts(request, usual, cpus));
            MemoryRequest memory = usual.memory();
            // Memory that is asked for each CPU would shrink with them, and the work would not.
            if (memory != null && memory.kind() == MemoryRequest.Kind.PER_CPU && cpus < usual.cpus()) {
                int nodes = EffectiveRequest.of(request.with(changes), cluster).nodes();
                changes.add(new Change.OfMemory(
                        request.memory() != null
                                ? MemoryRequest.perCpu(share(memory.amount(), usual.cpus(), cpus))
                                : MemoryRequest.perNode(share(memory.amount(), usual.cpus(), nodes))));
            }
            Duration limit = usual.time();
            if (limit != null && cpus < usual.cpus()) {
                Duration most =
                        EligibleNodes.of(request.with(changes), user, cluster).maxTime();
                Duration slower = Rounding.up(limit.multipliedBy(usual.cpus()).dividedBy(cpus));
                limit = most != null && slower.compareTo(most) > 0 ? most : slower;
                changes.add(new Change.OfTime(limit));
            }
            trials.add(new ScalingTrial(cpus, changes, limit));
        }
        return trials;
    }

    /** One of equal parts of the memory that some CPUs had, in whole MiB. */
    private static Memory share(Memory perCpu, int cpus, int parts) {
        return Memory.ofMib(perCpu.times(cpus / (double) parts).mib());
    }

    /** What some trials cost if each runs to its limit, in CPU hours; null when one has no limit. */
    public static @Nullable Double maxCpuHours(List<ScalingTrial> trials) {
        return trials.stream().anyMatch(trial -> trial.limit == null)
                ? null
                : trials.stream()
                        .mapToDouble(trial -> trial.cpus
                                * (double) Objects.requireNonNull(trial.limit).toSeconds()
                                / 3600)
                        .sum();
    }

    /** The counts that give a request so many CPUs, with its nodes as full as they were. */
    static List<Change> counts(Request request, EffectiveRequest usual, int cpus) throws InputException {
        if (usual.tasks() == 1) {
            return List.of(new Change.OfCount(Change.Count.CPUS_PER_TASK, cpus));
        }
        int perTask = Objects.requireNonNullElse(request.cpusPerTask(), 1);
        if (cpus % perTask != 0) {
            throw new InputException("each of the script's tasks has " + perTask + " CPUs, so it cannot run on " + cpus
                    + "; give multiples of " + perTask);
        }
        int tasks = cpus / perTask;
        int perNode = Objects.requireNonNullElse(
                request.ntasksPerNode(), (usual.tasks() + usual.nodes() - 1) / usual.nodes());
        // A job that is held to one node may be threaded, and cannot use a second.
        boolean oneNode = Objects.equals(request.maxNodes(), 1);
        List<Change> changes = new ArrayList<>(List.of(new Change.OfCount(Change.Count.NTASKS, tasks)));
        if (request.nodes() != null && !oneNode) {
            changes.add(new Change.OfCount(Change.Count.NODES, (tasks + perNode - 1) / perNode));
        }
        if (request.ntasksPerNode() != null) {
            changes.add(new Change.OfCount(Change.Count.NTASKS_PER_NODE, oneNode ? tasks : Math.min(tasks, perNode)));
        }
        return changes;
    }
}
