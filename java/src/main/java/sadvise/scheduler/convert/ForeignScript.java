package sadvise.scheduler.convert;

import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import sadvise.cluster.Cluster;
import sadvise.cluster.EffectiveRequest;
import sadvise.job.Change;
import sadvise.job.Request;
import sadvise.scheduler.foreign.ConversionRemark;
import sadvise.scheduler.foreign.DirectiveSyntax;
import sadvise.scheduler.foreign.PbsOrLsfDirective;
import sadvise.scheduler.foreign.Scheduler;
import sadvise.scheduler.foreign.ScriptSource;
import sadvise.scheduler.foreign.Translation;
import sadvise.scheduler.lsf.LsfMemory;
import sadvise.scheduler.lsf.LsfReader;
import sadvise.scheduler.pbs.PbsReader;
import sadvise.script.text.Words;

/** A PBS or LSF script, read by that scheduler's rules. Reading never throws; what cannot be read is remarked on. */
public final class ForeignScript {
    private final Scheduler scheduler;
    private final DirectiveSyntax syntax;
    private final Request request;
    private final List<ConversionRemark> remarks;
    private final ConvertedScript converted;
    private final @Nullable String variable;

    /**
     * Reads a script.
     *
     * @param home what {@code ~} stands for in a directive; empty if unknown
     */
    public ForeignScript(String text, Scheduler scheduler, LsfMemory lsf, String home) {
        ScriptSource source = new ScriptSource(text);
        Translation translation = new Translation(scheduler, home);
        List<PbsOrLsfDirective> directives = PbsOrLsfDirective.allOf(source, scheduler, translation);
        this.scheduler = scheduler;
        this.syntax = switch (scheduler) {
            case PBS -> new PbsReader(translation, source).read(directives);
            case LSF -> new LsfReader(translation, lsf).read(directives);
            case SLURM -> throw new IllegalArgumentException("a Slurm script is not foreign");
        };
        VariableTranslator variables = new VariableTranslator(source, scheduler, translation);
        SchedulerCommands.find(source, translation);
        this.request = translation.toValidRequest();
        this.variable = variables.example().orElse(null);
        this.converted = new SlurmScriptWriter(source, scheduler, directives, translation, variables).write();
        this.remarks = translation.remarks();
    }

    public Scheduler scheduler() {
        return scheduler;
    }

    /** What it asks for, in Slurm's terms. The name is empty if it gives none. */
    public Request request() {
        return request;
    }

    public List<ConversionRemark> remarks() {
        return remarks;
    }

    public ConvertedScript converted() {
        return converted;
    }

    /** Whether every value could be read, so that the request is all that was meant. */
    public boolean isComplete() {
        return remarks.stream().noneMatch(remark -> remark.kind() == ConversionRemark.Kind.UNREADABLE);
    }

    /**
     * The directives that make some changes, in the forms that the script uses.
     *
     * @param all every change that is advised. One directive may carry several, and must not undo the others.
     */
    public List<String> directivesFor(List<Change> changes, List<Change> all) {
        Request after = request.with(all);
        int gpus = all.stream()
                .filter(DirectiveSyntax::isOfGpus)
                .map(change -> Objects.requireNonNullElse(
                        Words.number(change.option().value().replaceFirst(".*:", "")), 0))
                .findFirst()
                .orElseGet(() -> EffectiveRequest.of(request, Cluster.UNKNOWN).gpusPerNode());
        return changes.stream()
                .flatMap(change -> syntax.format(change, after, gpus).stream())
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
}
