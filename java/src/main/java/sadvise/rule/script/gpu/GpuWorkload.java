package sadvise.rule.script.gpu;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import sadvise.cluster.EffectiveRequest;
import sadvise.job.Change;
import sadvise.job.GpuRequest;
import sadvise.rule.script.KnownPrograms;
import sadvise.rule.script.ProgramCall;
import sadvise.rule.script.ScriptFinding;
import sadvise.rule.script.ScriptRuleInputs;
import sadvise.script.shell.ShellCommand;
import sadvise.script.shell.ShellWord;
import sadvise.script.text.Span;
import sadvise.script.text.TextEdit;
import sadvise.script.text.Words;

/** What a script's commands say about GPUs, read once for all the rules of this package. */
public final class GpuWorkload {
    private static final String VISIBLE_DEVICES = "CUDA_VISIBLE_DEVICES";
    private static final int MOST_ALIASES = 4;

    /** In an option's name, these show a program that submits its work, or hands it to workers elsewhere. */
    private static final List<String> SUBMITS =
            List.of("slurm", "submitit", "multirun", "hydra/launcher", "scheduler_file", "ray_address");

    private final ScriptRuleInputs context;
    private final List<GpuCall> calls = new ArrayList<>();
    /** The value, as written, of each variable that is assigned once. */
    private final Map<String, String> assigned = new HashMap<>();
    /** The variables that are assigned in a branch, and so may never be. */
    private final Set<String> conditional = new HashSet<>();

    private boolean sendsWorkAway;
    private boolean overridesSlurmVariables;
    private int launchedCalls;

    public GpuWorkload(ScriptRuleInputs context) {
        this.context = context;
        if (!context.canAnalyzeBody()) {
            return;
        }
        List<ProgramCall> work = context.body().computeCalls();
        int next = 0;
        ShellWord exported = null;
        for (ShellCommand command : context.body().script().commands()) {
            if (next == work.size()) {
                break;
            }
            ShellWord visible = exported;
            for (ShellCommand.Assignment assignment : command.assignments()) {
                overridesSlurmVariables |= isSlurmLayout(assignment.name());
                if (assignment.name().equals(VISIBLE_DEVICES)) {
                    visible = assignment.value();
                    if (command.words().isEmpty()) {
                        exported = command.nested() ? null : visible;
                    }
                }
                if (command.words().isEmpty()) {
                    assigned.merge(assignment.name(), assignment.value().raw(), (first, second) -> "");
                    if (command.nested()) {
                        conditional.add(assignment.name());
                    }
                }
            }
            if (command.program().equals("unset") || command.program().equals("env")) {
                for (ShellWord word : command.words()) {
                    exported = word.text().contains(VISIBLE_DEVICES) ? null : exported;
                    overridesSlurmVariables |= isSlurmLayout(word.text()) || !word.isKnown();
                }
            }
            if (command.equals(work.get(next).command())) {
                add(work.get(next++), visible);
            }
        }
    }

    private void add(ProgramCall call, @Nullable ShellWord visible) {
        TrainingLauncher launcher = TrainingLauncher.of(call);
        List<ProgramOption> options = new ArrayList<>();
        for (int i = 0; i < call.arguments().size(); i++) {
            ProgramOption option = ProgramOption.at(call.arguments(), i);
            if (option != null
                    && !isConditional(call.arguments().get(i))
                    && (option.value() == null || !isConditional(option.value()))) {
                options.add(option);
                for (String word : SUBMITS) {
                    sendsWorkAway |= option.name().contains(word);
                }
            }
        }
        sendsWorkAway |= launcher == null
                && (context.settings().programs().is(KnownPrograms.Kind.SPREADER, call.program())
                        || (!call.arguments().isEmpty()
                                && call.arguments().get(0).text().contains("submit")));
        if (call.isLaunched() && !context.settings().programs().is(KnownPrograms.Kind.LIGHT, call.program())) {
            launchedCalls++;
        }
        // srun gives its tasks a value of its own.
        calls.add(new GpuCall(call, launcher, options, call.isLaunched() ? null : visible));
    }

    /** The commands that do work; none if some of the work is done elsewhere, where their counts may apply. */
    List<GpuCall> calls() {
        return sendsWorkAway ? List.of() : calls;
    }

    /**
     * The first finding among the commands that a rule is about. One in a branch counts only if all the others have a
     * finding too: the script may choose the one that suits the job.
     */
    List<ScriptFinding> firstOf(Predicate<GpuCall> isAbout, Function<GpuCall, Optional<ScriptFinding>> check) {
        ScriptFinding inBranch = null;
        boolean oneIsFine = false;
        for (GpuCall call : calls()) {
            if (isAbout.test(call)) {
                ScriptFinding found = check.apply(call).orElse(null);
                if (found != null && !call.call().command().nested()) {
                    return List.of(found);
                }
                oneIsFine |= found == null;
                inBranch = inBranch == null ? found : inBranch;
            }
        }
        return inBranch == null || oneIsFine ? List.of() : List.of(inBranch);
    }

    /** The name of the first training launcher that the script runs, such as torchrun. */
    public Optional<String> launcherName() {
        return calls().stream()
                .map(GpuCall::launcher)
                .filter(Objects::nonNull)
                .map(TrainingLauncher::label)
                .findFirst();
    }

    /** Whether the script sets or unsets the variables from which srun and Lightning learn the job's layout. */
    boolean overridesSlurmVariables() {
        return overridesSlurmVariables;
    }

    private static boolean isSlurmLayout(String name) {
        return name.startsWith("SLURM_N") || name.startsWith("SLURM_JOB_N");
    }

    /** Whether something else may start the other nodes' share of a command that has no launcher of its own. */
    boolean mayStartItselfElsewhere(GpuCall call) {
        return launchedCalls > 0
                || !context.body().script().hereDocuments().isEmpty()
                || (call.call().command().nested()
                        && !context.body().script().functions().isEmpty())
                || context.body().script().background();
    }

    /** An option's number: written out, or one of Slurm's variables that the request decides. 0 when unknown. */
    int count(@Nullable ProgramOption option) {
        ShellWord value = option == null ? null : option.value();
        if (value == null || isConditional(value)) {
            return 0;
        }
        if (value.isKnown()) {
            return Objects.requireNonNullElse(Words.number(value.text()), 0);
        }
        return switch (slurmVariable(value)) {
            case "SLURM_NNODES", "SLURM_JOB_NUM_NODES" ->
                context.effective().nodesKnown() ? context.effective().nodes() : 0;
            case "SLURM_GPUS_ON_NODE", "SLURM_GPUS_PER_NODE" -> gpusOnEachNode();
            default -> 0;
        };
    }

    /** The variable of Slurm's that a word stands for, directly or through the script's own; otherwise empty. */
    String slurmVariable(ShellWord value) {
        String name = value.text().length() == 1 ? variableIn(value.raw()) : "";
        for (int i = 0; i < MOST_ALIASES && assigned.containsKey(name); i++) {
            name = variableIn(assigned.getOrDefault(name, ""));
        }
        return name.startsWith("SLURM_") ? name : "";
    }

    /** The processes that a launcher starts on its node; 0 when unknown. */
    int processesOnNode(TrainingLauncher launcher) {
        ProgramOption processes = launcher.processes();
        if (processes == null) {
            if (launcher.hasHiddenOptions() || context.body().mentions("PET_NPROC_PER_NODE")) {
                return 0;
            }
            return switch (launcher.kind()) {
                case TORCHRUN, FABRIC -> 1;
                case DEEPSPEED -> launcher.has("include", "i", "exclude", "e") ? 0 : gpusOnEachNode();
                // It may have a saved configuration.
                case ACCELERATE -> launcher.has("multi_gpu") ? gpusOnEachNode() : 0;
            };
        }
        if (processes.text().equals("gpu") || processes.text().equals("auto")) {
            return gpusOnEachNode();
        }
        if (launcher.kind() != TrainingLauncher.Kind.ACCELERATE) {
            return count(processes);
        }
        int machines = launcher.nodes() == null ? context.effective().nodes() : count(launcher.nodes());
        return machines == 0 ? 0 : count(processes) / machines;
    }

    /** The GPUs that each node is sure to have, no more and no fewer; 0 when there are none, or it cannot be told. */
    int gpusOnEachNode() {
        GpuRequest gpus = context.request().gpus();
        EffectiveRequest effective = context.effective();
        if (gpus == null || context.request().ntasksPerGpu() != null) {
            return 0;
        }
        return switch (gpus.scope()) {
            case NODE, GRES -> gpus.count();
            case TASK -> gpus.count() * StepLayout.ofJob(context).tasksPerNode();
            case JOB ->
                effective.nodes() == 1 || effective.gpus() % effective.nodes() == 0 ? effective.gpusPerNode() : 0;
            case SOCKET -> 0;
        };
    }

    /** The option that gives each node so many GPUs; none where their count follows that of the tasks. */
    List<Change> changeToGpusPerNode(int count) {
        GpuRequest gpus = context.request().gpus();
        if (gpus == null
                || (gpus.scope() == GpuRequest.Scope.TASK && context.effective().tasksPerNode() > 1)) {
            return List.of();
        }
        return List.of(gpus.changeTo(
                gpus.scope() == GpuRequest.Scope.JOB
                        ? count * context.effective().nodes()
                        : count));
    }

    /** The edit that puts srun before a command; none if the program is not its first word, written out. */
    static List<TextEdit> startWithSrun(ProgramCall call) {
        ShellWord first = call.command().words().get(0);
        Span place = first.spanForVariable();
        return place != null
                        && first.raw().equals(first.text())
                        && call.command().program().equals(call.program())
                ? List.of(new TextEdit(place, "srun " + first.text()))
                : List.of();
    }

    private boolean isConditional(ShellWord word) {
        return !conditional.isEmpty() && conditional.contains(variableIn(word.raw()));
    }

    /** The name in {@code $NAME}, {@code "${NAME}"} or {@code --flag=$NAME}; otherwise empty. */
    private static String variableIn(String raw) {
        int dollar = raw.indexOf('$');
        if (dollar < 0 || (dollar > 0 && "=\"".indexOf(raw.charAt(dollar - 1)) < 0)) {
            return "";
        }
        List<String> parts = Words.splitAt(raw.substring(dollar + 1), c -> c == '{' || c == '}' || c == '"');
        return parts.size() == 1 ? Words.before(parts.get(0), ':') : "";
    }
}
