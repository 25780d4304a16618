package sadvise.rule.script;

import java.util.List;
import java.util.Optional;
import sadvise.cluster.EffectiveRequest;
import sadvise.job.Change;
import sadvise.job.Memory;
import sadvise.job.Request;
import sadvise.rule.JobOnCluster;
import sadvise.script.option.ResolvedOptions;
import sadvise.script.shell.ShellWord;
import sadvise.script.submit.SubmitCommandLine;

/** What a job's own {@code srun} commands ask for. Slurm refuses a step that asks for more than its job has. */
public record StepRequests(List<Request> steps) {
    /** A value that is unknown until the job runs is left out, as it mostly follows the job's own. */
    public static StepRequests of(String commands, KnownPrograms programs) {
        return new StepRequests(
                !commands.contains("srun")
                        ? List.of()
                        : new ScriptWorkload(commands, programs)
                                .calls().stream()
                                        .filter(call -> call.launcher().equals("srun"))
                                        .map(call -> call.launcherOptions().stream()
                                                .map(ShellWord::text)
                                                .toList())
                                        .map(words -> ResolvedOptions.toRequest(SubmitCommandLine.parse("srun", words)
                                                .options()))
                                        .toList());
    }

    /** Why some changes to the job could keep a step from starting, as a clause; empty if they could not. */
    public Optional<String> conflictWith(List<Change> changes, JobOnCluster job) {
        if (steps.isEmpty() || changes.isEmpty()) {
            return Optional.empty();
        }
        EffectiveRequest before = job.effective();
        EffectiveRequest after = job.with(changes).effective();
        Memory had = before.memoryPerNode();
        Memory gets = after.memoryPerNode();
        // Steps may run side by side, so no one step's figure is enough.
        if (gets != null && (had == null || had.exceeds(gets)) && steps.stream().anyMatch(StepRequests::namesMemory)) {
            return Optional.of("an srun in it asks for memory of its own");
        }
        return after.cpus() < before.cpus() && steps.stream().anyMatch(step -> step.taskCpus() > 1)
                ? Optional.of("an srun in it asks for CPUs of its own")
                : Optional.empty();
    }

    /** {@code --mem=0} gives a step all of its job's. */
    private static boolean namesMemory(Request step) {
        return step.memory() != null && !step.memory().amount().isZero();
    }
}
