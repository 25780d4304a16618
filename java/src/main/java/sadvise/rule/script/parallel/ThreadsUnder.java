package sadvise.rule.script.parallel;

import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import sadvise.rule.Finding;
import sadvise.rule.FindingTopic;
import sadvise.rule.script.KnownPrograms;
import sadvise.rule.script.ParallelCount;
import sadvise.rule.script.ProgramCall;
import sadvise.rule.script.ScriptFinding;
import sadvise.rule.script.ScriptRule;
import sadvise.rule.script.ScriptRuleInputs;
import sadvise.rule.script.ScriptWorkload;

/** All the work is told to use far fewer threads or ranks than the job has CPUs. */
public final class ThreadsUnder implements ScriptRule {
    /** Fewer idle CPUs than this are not worth a warning. */
    private static final int LEAST_IDLE = 3;

    private static final Set<String> SERIAL_BY_DEFAULT =
            Set.of("samtools", "bwa", "bcftools", "gzip", "tabix", "bedtools");

    @Override
    public String name() {
        return "threads-under";
    }

    @Override
    public List<ScriptFinding> diagnose(ScriptRuleInputs context) {
        if (context.effective().cpus() <= LEAST_IDLE || context.effective().wholeNodes() || !context.canAnalyzeBody()) {
            return List.of();
        }
        ScriptWorkload body = context.body();
        int cpus = context.effective().cpus();
        if (Stream.concat(body.threads().stream(), body.ranks().stream())
                        .noneMatch(count -> count.number() > 0 && isFarBelow(count.number(), cpus))
                || body.script().background()
                || body.hidesCommands()
                || body.hasRemoteWork()
                || (context.effective().tasks() > 1 && body.maySpawnWorkers())
                || body.computeCalls().stream()
                        .anyMatch(call ->
                                context.settings().programs().is(KnownPrograms.Kind.MULTIPLIER, call.program()))) {
            return List.of();
        }
        return (body.namesLauncher() && context.effective().tasks() > 1 ? ranks(context) : threads(context))
                .stream().toList();
    }

    private Optional<ScriptFinding> threads(ScriptRuleInputs context) {
        ScriptWorkload body = context.body();
        List<ParallelCount> counts = body.threads();
        if (counts.isEmpty()
                || context.effective().nodes() > 1
                || counts.stream().anyMatch(count -> count.number() == 0)
                || body.mentions(
                        "SLURM_CPUS_PER_TASK", "SLURM_CPUS_ON_NODE", "SLURM_JOB_CPUS_PER_NODE", "SLURM_NTASKS", "nproc")
                || (body.namesLauncher()
                        && !body.computeCalls().stream()
                                .allMatch(call -> !call.isLaunched()
                                        || (call.launcher().equals("srun")
                                                && call.launcherOptions().isEmpty())))) {
            return Optional.empty();
        }
        Set<ProgramCall> flagged = Collections.newSetFromMap(new IdentityHashMap<>());
        Map<Integer, Integer> perPipeline = new HashMap<>();
        for (ParallelCount count : counts) {
            if (count.call() != null) {
                if (count.isFlag()) {
                    flagged.add(count.call());
                }
                perPipeline.merge(
                        count.call().command().pipeline(), count.number(), (a, b) -> Math.min(a + b, 1 << 29));
            }
        }
        ParallelCount most = ParallelCount.largest(counts);
        int used = Math.max(
                most.number(),
                perPipeline.values().stream().max(Comparator.naturalOrder()).orElse(0));
        boolean variableLimits =
                counts.stream().anyMatch(count -> count.name().equals("OMP_NUM_THREADS") && count.number() > 1);
        List<ProgramCall> work = body.computeCalls();
        if (work.isEmpty()
                || !isFarBelow(used, context.effective().cpus())
                || !work.stream().allMatch(call -> isLimited(call, flagged.contains(call), variableLimits, context))
                || (flagged.isEmpty() && !variableLimits)) {
            return Optional.empty();
        }
        String variable = CountVariables.forThreads(context.request(), context.effective(), false);
        String message = context.effective().cpus() + " CPUs asked, but " + most.name() + " is " + most.number()
                + "; write " + variable + " for the number, or ask for fewer";
        // The stages of a pipeline share the CPUs, and a sorter takes memory for each thread, so one stage is raised.
        Map<Integer, ParallelCount> raised = new LinkedHashMap<>();
        for (ParallelCount count : counts) {
            if (count.number() == most.number()) {
                raised.putIfAbsent(count.command().pipeline(), count);
            }
        }
        return Optional.of(new ScriptFinding(
                finding(message, most, used, context.effective().cpus()),
                CountVariables.replace(body, List.copyOf(raised.values()), variable)));
    }

    /** An interpreter may start workers whatever the count, and an unknown program may use every CPU that it finds. */
    private static boolean isLimited(
            ProgramCall call, boolean isFlagged, boolean variableLimits, ScriptRuleInputs context) {
        KnownPrograms programs = context.settings().programs();
        if (context.body().isInterpreted(call)) {
            return programs.is(KnownPrograms.Kind.THREADED, call.program()) && isFlagged;
        }
        return isFlagged || variableLimits || SERIAL_BY_DEFAULT.contains(call.program());
    }

    private Optional<ScriptFinding> ranks(ScriptRuleInputs context) {
        ScriptWorkload body = context.body();
        List<ParallelCount> counts = body.ranks();
        List<ProgramCall> work = body.computeCalls();
        // Each rank may have threads, or a wider share of the node, in ways that cannot all be followed.
        boolean plain = work.stream()
                        .allMatch(call ->
                                call.isLaunched() && call.launcherOptions().size() <= 2)
                && counts.size() == work.size();
        if (!plain
                || counts.isEmpty()
                || !CountVariables.setsTasks(context.request())
                || context.request().gpus() != null
                || counts.stream().anyMatch(count -> count.number() < 2)
                || body.threads().stream().anyMatch(count -> count.number() != 1)) {
            return Optional.empty();
        }
        ParallelCount most = ParallelCount.largest(counts);
        int tasks = context.effective().tasks();
        if (!isFarBelow(most.number(), tasks)) {
            return Optional.empty();
        }
        String message = tasks + " tasks asked, but " + most.name() + " is " + most.number();
        if (body.hasFixedRanks()) {
            return Optional.of(new ScriptFinding(finding(message + "; ask for that many", most, most.number(), tasks)));
        }
        message += "; write " + CountVariables.TASKS + " for the number, or ask for fewer";
        List<ParallelCount> largest =
                counts.stream().filter(count -> count.number() == most.number()).toList();
        return Optional.of(new ScriptFinding(
                finding(message, most, most.number(), tasks),
                CountVariables.replace(body, largest, CountVariables.TASKS)));
    }

    private static boolean isFarBelow(int used, int held) {
        return used <= held / 2 && held - used >= LEAST_IDLE;
    }

    private Finding finding(String message, ParallelCount most, int used, int held) {
        return warning(FindingTopic.CPUS, message, 1 - (double) used / held).atLine(most.line());
    }
}
