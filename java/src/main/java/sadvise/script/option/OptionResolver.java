package sadvise.script.option;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import sadvise.script.option.SbatchError.Kind;

/** Applies the options of one component from the weakest source to the strongest, and checks what results. */
public final class OptionResolver {
    /** What a heterogeneous component inherits from the one before it. */
    private static final Set<String> INHERITED = Set.of(
            "mem",
            "time",
            "time-min",
            "job-name",
            "comment",
            "array",
            "account",
            "qos",
            "reservation",
            "chdir",
            "output",
            "error",
            "hold",
            "wrap");

    private static final List<String> MEMORY = List.of("mem", "mem-per-cpu", "mem-per-gpu");

    private final Map<String, GivenOption> inForce = new LinkedHashMap<>();
    private final Collection<SbatchError> problems;
    private final Collection<SbatchError> versionDependentErrors;

    public OptionResolver(
            Collection<GivenOption> previousComponent,
            Collection<SbatchError> problems,
            Collection<SbatchError> versionDependentErrors) {
        this.problems = problems;
        this.versionDependentErrors = versionDependentErrors;
        previousComponent.stream()
                .filter(given -> INHERITED.contains(given.name()))
                .forEach(given -> inForce.put(given.name(), given));
    }

    public void apply(GivenOption given) {
        if (!isCheckedLast(given) && !isValid(given)) {
            return;
        }
        if (given.name().equals("oversubscribe")) {
            replaceSharing("exclusive", given);
        } else if (given.name().equals("exclusive")) {
            replaceSharing("oversubscribe", given);
        }
        inForce.put(given.name(), given);
    }

    public Map<String, GivenOption> finish() {
        inForce.values().removeIf(given -> isCheckedLast(given) && !isValid(given));
        resolveMemory();
        forbid("ntasks-per-gpu", "ntasks-per-node");
        forbid("ntasks-per-gpu", "gpus-per-task");
        forbid("ntasks-per-gpu", "gpus-per-socket");
        forbid("cpus-per-task", "cpus-per-gpu");
        checkGpus();
        return inForce;
    }

    private void checkGpus() {
        GpuConflicts.find(inForce).forEach((name, cause) -> {
            GivenOption given = inForce.get(name);
            if (given != null) {
                problems.add(error(Kind.CONFLICT, given, "--" + name + where(given) + " " + cause));
            }
        });
        for (GivenOption given : inForce.values()) {
            if (OptionValues.isOddGpuCount(given.option())) {

                String form = given.name().equals("gres") ? "gpu:count" : "the count";
                versionDependentErrors.add(error(
                        Kind.BAD_VALUE,
                        given,
                        "Slurm 22.05 refuses this --" + given.name() + where(given)
                                + ", though 24.11 lets it in; write " + form + " with a whole number"));
            }
        }

        GivenOption perNode = inForce.get("gpus-per-node");
        GivenOption gres = inForce.get("gres");
        if (perNode != null
                && gres != null
                && !OptionValues.entriesOf("gpu", gres.value()).isEmpty()) {
            versionDependentErrors.add(error(
                    Kind.CONFLICT,
                    perNode,
                    "Slurm 26.05 and later refuse --gpus-per-node" + where(perNode)
                            + " beside --gres=gpu; give one of them"));
        }

        GivenOption perTask = inForce.get("gpus-per-task");
        if (perTask != null
                && inForce.containsKey("ntasks-per-node")
                && Stream.of("ntasks", "nodes", "gpus", "gpus-per-node", "gres").noneMatch(inForce::containsKey)) {
            versionDependentErrors.add(error(
                    Kind.CONFLICT,
                    perTask,
                    "Slurm 24.11 and later refuse --gpus-per-task" + where(perTask)
                            + " with only --ntasks-per-node; give --ntasks too"));
        }
    }

    private static SbatchError error(Kind kind, GivenOption given, String cause) {
        return new SbatchError(kind, cause, given.name(), given.origin());
    }

    private void replaceSharing(String opposite, GivenOption later) {
        if (inForce.remove(opposite) != null) {
            versionDependentErrors.add(
                    error(
                            Kind.CONFLICT,
                            later,
                            "Slurm 24.11 and later refuse --exclusive with --oversubscribe, and 22.05 heeds only the later one; give one of them"));
        }
    }

    /** The controller checks these, so it sees only the last value. */
    private static boolean isCheckedLast(GivenOption given) {
        return given.name().equals("array")
                || given.name().equals("gres")
                || given.name().startsWith("gpus")
                || given.name().equals("hint");
    }

    private boolean isValid(GivenOption given) {
        String fault = OptionValues.whyInvalid(given.option());
        if (fault != null) {
            problems.add(error(Kind.BAD_VALUE, given, fault + where(given)));
        }
        return fault == null;
    }

    /** A kind from the script or command line cancels those of the environment; any two that remain are fatal. */
    private void resolveMemory() {
        List<GivenOption> kinds =
                MEMORY.stream().map(inForce::get).filter(Objects::nonNull).toList();
        if (!kinds.stream().allMatch(OptionResolver::isFromEnvironment)) {
            kinds.stream().filter(OptionResolver::isFromEnvironment).forEach(given -> inForce.remove(given.name()));
        }
        forbid("mem", "mem-per-cpu");
        forbid("mem", "mem-per-gpu");
        forbid("mem-per-cpu", "mem-per-gpu");
    }

    private void forbid(String first, String second) {
        GivenOption a = inForce.get(first);
        GivenOption b = inForce.get(second);
        if (a != null && b != null) {
            GivenOption culprit =
                    b.origin() instanceof OptionOrigin.Directive || !(a.origin() instanceof OptionOrigin.Directive)
                            ? b
                            : a;
            String both = "--" + first + where(a) + " and --" + second + where(b);
            problems.add(error(Kind.CONFLICT, culprit, both + " cannot both be given"));
        }
    }

    private static boolean isFromEnvironment(GivenOption given) {
        return given.origin() instanceof OptionOrigin.Environment;
    }

    private static String where(GivenOption given) {
        if (given.origin() instanceof OptionOrigin.Environment environment) {
            return " (from " + environment.variable() + ")";
        }
        return given.origin() instanceof OptionOrigin.Arguments ? " (on the command line)" : "";
    }
}
