package sadvise.rule.script;

import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import sadvise.cluster.EffectiveRequest;
import sadvise.job.Change;
import sadvise.job.Memory;
import sadvise.rule.JobOnCluster;
import sadvise.script.option.ResolvedOptions;
import sadvise.script.shell.ShellWord;
import sadvise.script.submit.ScriptBody;
import sadvise.script.submit.SubmitCommandLine;

/**
 * What a job's commands take for granted of its request. Slurm refuses a step that asks for more than its job has. An
 * {@code srun} may be in a quotation, an array or a here-document, so the text is searched.
 *
 * @param memory whether a step may ask for memory of its own
 * @param cpus whether a step may ask for several CPUs for each task
 * @param derivesFromMemory whether it works out sizes from its memory, such as a heap of 1G less
 */
public record StepRequests(boolean memory, boolean cpus, boolean derivesFromMemory) {
    /** {@code --mem=0} and Slurm's own variables follow the job. */
    private static final Pattern MEMORY = Pattern.compile(
            "(?:--mem(?:-per-[cg]pu)?[= ]|\\bSLURM_MEM_PER_\\w+=)[\"']?(?:[1-9]|\\$(?![{(]{0,2}SLURM_))");

    private static final Pattern CPUS = Pattern.compile(
            "(?:\\bsrun(?: +-\\S+(?: +\\d+)?){0,32} +-c ?|--cpus-per-task[= ]|\\bSRUN_CPUS_PER_TASK=)[\"']?(?:[2-9]|\\d\\d)");
    private static final Pattern ONLY_PRINTS = Pattern.compile("(?:echo|printf)\\b[^|;&>]*");

    public static StepRequests of(String commands, KnownPrograms programs) {
        if (!commands.contains("srun") && !commands.contains("SLURM_MEM_PER_")) {
            return new StepRequests(false, false, false);
        }
        List<String> lines = ScriptBody.lines(commands.replace("\\\n", " "))
                .filter(line -> !ONLY_PRINTS.matcher(line).matches())
                .toList();
        boolean hasSteps = lines.stream().anyMatch(line -> line.contains("srun"));
        return new StepRequests(
                hasSteps && lines.stream().anyMatch(MEMORY.asPredicate()),
                hasSteps && (lines.stream().anyMatch(CPUS.asPredicate()) || hasCpusInVariable(commands, programs)),
                lines.stream().anyMatch(line -> line.contains("SLURM_MEM_PER_") && !line.contains("srun")));
    }

    private static boolean hasCpusInVariable(String commands, KnownPrograms programs) {
        return new ScriptWorkload(commands, programs)
                .calls().stream()
                        .filter(call -> call.launcher().equals("srun"))
                        .map(call -> SubmitCommandLine.parse(
                                "srun",
                                call.launcherOptions().stream()
                                        .map(ShellWord::text)
                                        .toList()))
                        .anyMatch(srun ->
                                ResolvedOptions.toRequest(srun.options()).taskCpus() > 1);
    }

    /** Why some changes could break the job, and what its user should do first, as a clause; empty if they could not. */
    public Optional<String> conflictWith(List<Change> changes, JobOnCluster job) {
        if (!memory && !cpus && !derivesFromMemory) {
            return Optional.empty();
        }
        EffectiveRequest before = job.effective();
        EffectiveRequest after = job.with(changes).effective();
        Memory had = before.memoryPerNode();
        Memory gets = after.memoryPerNode();
        // Steps may run side by side, so no one step's figure is enough.
        if ((memory || derivesFromMemory) && gets != null && (had == null || had.exceeds(gets))) {
            return Optional.of(
                    memory
                            ? "an srun in it may ask for memory of its own, so lower that by hand"
                            : "it works out sizes from its memory, so check those by hand");
        }
        return cpus && after.cpus() < before.cpus()
                ? Optional.of("an srun in it asks for CPUs of its own, so lower that by hand")
                : Optional.empty();
    }
}
