package sadvise.foreign;

import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import sadvise.cluster.Cluster;
import sadvise.cluster.Demand;
import sadvise.job.Change;
import sadvise.job.Option;
import sadvise.job.Request;
import sadvise.script.Words;

/** A PBS or LSF script, read by that scheduler's rules. Reading never throws; what cannot be read is remarked on. */
public final class ForeignScript {
    private final Scheduler scheduler;
    private final Syntax syntax;
    private final Request request;
    private final List<Remark> remarks;
    private final SlurmScript converted;
    private final @Nullable String variable;

    /**
     * Reads a script.
     *
     * @param home what {@code ~} stands for in a directive; empty if unknown
     */
    public ForeignScript(String text, Scheduler scheduler, LsfMemory lsf, String home) {
        Source source = new Source(text);
        Translation translation = new Translation(scheduler, home);
        List<Directive> directives = Directive.allOf(source, scheduler, translation);
        this.scheduler = scheduler;
        this.syntax = switch (scheduler) {
            case PBS -> new PbsReader(translation, source).read(directives);
            case LSF -> new LsfReader(translation, lsf).read(directives);
            case SLURM -> throw new IllegalArgumentException("a Slurm script is not foreign");
        };
        Variables variables = new Variables(source, scheduler, translation);
        SchedulerCommands.find(source, translation);
        this.request = translation.settle();
        this.variable = variables.example().orElse(null);
        this.converted = new ScriptWriter(source, scheduler, directives, translation, variables).write();
        this.remarks = translation.remarks();
    }

    public Scheduler scheduler() {
        return scheduler;
    }

    /** What it asks for, in Slurm's terms. The name is empty if it gives none. */
    public Request request() {
        return request;
    }

    public List<Remark> remarks() {
        return remarks;
    }

    public SlurmScript converted() {
        return converted;
    }

    /** Whether every value could be read, so that the request is all that was meant. */
    public boolean isComplete() {
        return remarks.stream().noneMatch(remark -> remark.kind() == Remark.Kind.UNREADABLE);
    }

    /**
     * The directives that make some changes, in the forms that the script uses.
     *
     * @param all every change that is advised. One directive may carry several, and must not undo the others.
     */
    public List<String> directivesFor(List<Change> changes, List<Change> all) {
        Request after = request.with(all);
        int gpus = all.stream()
                .filter(Syntax::isOfGpus)
                .map(Change::option)
                .map(ForeignScript::gpuCount)
                .findFirst()
                .orElseGet(() -> Demand.of(request, Cluster.UNKNOWN).gpusPerNode());
        return changes.stream()
                .flatMap(change -> syntax.spell(change, after, gpus).stream())
                .distinct()
                .map(option -> scheduler.prefix() + " " + option)
                .toList();
    }

    /** A message about the converted script, with this scheduler's variables and launcher in place of Slurm's. */
    public String reword(String message) {
        return message.replace("$SLURM_CPUS_PER_TASK", syntax.cpusVariable())
                .replace("$SLURM_CPUS_ON_NODE", syntax.cpusVariable())
                .replace("$SLURM_NTASKS", syntax.ranksVariable())
                .replace("with srun", "with mpirun")
                .replace("for --cpus-per-task", "for CPUs");
    }

    /** Whether its CPUs are a guess, as it asks only for nodes. */
    public boolean leavesCpusOpen() {
        return syntax.leavesCpusOpen();
    }

    Optional<String> unsetVariable() {
        return Optional.ofNullable(variable);
    }

    private static int gpuCount(Option option) {
        return Objects.requireNonNullElse(
                Words.number(option.value().substring(option.value().lastIndexOf(':') + 1)), 0);
    }
}
