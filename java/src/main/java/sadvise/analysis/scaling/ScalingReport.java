package sadvise.analysis.scaling;

import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalDouble;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import sadvise.cluster.Cluster;
import sadvise.cluster.EffectiveRequest;
import sadvise.estimate.evidence.CpuScaling;
import sadvise.estimate.evidence.CpuUse;
import sadvise.history.Run;
import sadvise.history.RunState;
import sadvise.job.Change;
import sadvise.job.InputException;
import sadvise.job.Memory;
import sadvise.job.MemoryRequest;
import sadvise.job.Plural;
import sadvise.job.Request;

/**
 * How a job's speed and cost changed with its CPUs.
 *
 * @param lines one for each count of CPUs, fewest first; speed-up and efficiency are against the first
 * @param knee the count past which more did not pay; null while the job still gains
 * @param suggest the options that ask for the knee
 * @param comparable false when the runs did different work, so that nothing is concluded
 */
public record ScalingReport(
        String name,
        List<Line> lines,
        @Nullable Integer knee,
        List<Change> suggest,
        boolean comparable,
        List<String> notes) {

    private static final long SHORTEST_SECONDS = 20;

    /** The completed runs on one count of CPUs, by their median time. */
    public record Line(
            CpuScaling.Point point,
            double speedup,
            double efficiency,
            double cpuHours,
            @Nullable Double busyCpus) {}

    /**
     * Reports on some runs of one job.
     *
     * @param picked whether the user named these runs or ran them as trials, and so knows that they did the same work
     * @param request its script's; null when that is not at hand
     */
    public static ScalingReport of(
            String name, List<Run> runs, boolean picked, @Nullable Request request, Cluster cluster) {
        CpuScaling scaling = CpuScaling.of(runs);
        List<Line> lines = new ArrayList<>();
        for (CpuScaling.Point point : scaling.points()) {
            CpuScaling.Point base = scaling.points().get(0);
            OptionalDouble busy = runs.stream()
                    .filter(run -> run.state() == RunState.COMPLETED
                            && run.allocation().cpus() == point.cpus())
                    .map(Run::busyCpus)
                    .filter(Objects::nonNull)
                    .mapToDouble(cpus -> cpus)
                    .average();
            lines.add(new Line(
                    point,
                    point.speedupOver(base),
                    point.efficiencyOver(base),
                    point.cpus() * (double) point.median().toMillis() / 3_600_000,
                    busy.isPresent() ? busy.getAsDouble() : null));
        }
        boolean comparable = picked || scaling.differentWork().isEmpty();
        Integer knee = scaling.knee()
                .filter(point -> comparable)
                .map(CpuScaling.Point::cpus)
                .orElse(null);
        return new ScalingReport(
                name,
                lines,
                knee,
                knee == null || request == null ? List.of() : options(request, cluster, knee),
                comparable,
                notes(runs, lines, scaling));
    }

    /** The conclusion, in a sentence. */
    public String conclusion() {
        if (lines.size() < 2) {
            return "A curve needs completed runs on two counts of CPUs or more.";
        }
        if (!comparable) {
            return "No conclusion: these runs cannot be compared. Pick some with --jobs, or test with --run.";
        }
        return knee == null
                ? "No knee yet: it was still gaining at "
                        + Plural.of(lines.get(lines.size() - 1).point().cpus(), "CPU") + "."
                : "The knee is at " + Plural.of(knee, "CPU") + ": past it, no doubling made the job a fifth faster.";
    }

    private static List<Change> options(Request request, Cluster cluster, int cpus) {
        try {
            EffectiveRequest usual = EffectiveRequest.of(request, cluster);
            List<Change> changes = new ArrayList<>(ScalingTrial.counts(request, usual, cpus));
            Memory memory = usual.totalMemory();
            EffectiveRequest after = EffectiveRequest.of(request.with(changes), cluster);
            if (memory != null
                    && cpus < usual.cpus()
                    && Objects.requireNonNull(usual.memory()).kind() == MemoryRequest.Kind.PER_CPU) {
                changes.add(after.memoryAtLeast(memory.dividedBy(after.nodes())));
            }
            return changes;
        } catch (InputException noSuchLayout) {
            return List.of();
        }
    }

    private static List<String> notes(List<Run> runs, List<Line> lines, CpuScaling scaling) {
        List<String> notes = new ArrayList<>();
        Map<RunState, List<String>> leftOut = runs.stream()
                .filter(run -> run.state() != RunState.COMPLETED)
                .collect(Collectors.groupingBy(
                        Run::state,
                        () -> new EnumMap<>(RunState.class),
                        Collectors.mapping(
                                run -> run.id() + " on "
                                        + Plural.of(run.allocation().cpus(), "CPU"),
                                Collectors.toList())));
        leftOut.forEach((state, jobs) -> notes.add("Left out as " + state + ": "
                + (jobs.size() > 4 ? jobs.size() + " jobs" : String.join(", ", jobs)) + "."));
        if (runs.stream().anyMatch(run -> run.state() == RunState.COMPLETED && Duration.ZERO.equals(run.elapsed()))) {
            notes.add("Runs of under a second are left out.");
        }
        scaling.differentWork().ifPresent(sign -> notes.add("They may not have done the same work: " + sign + "."));
        if (lines.size() > 1
                && lines.stream().allMatch(line -> line.busyCpus() != null && line.busyCpus() <= CpuUse.ONE_CORE)
                && lines.stream().allMatch(line -> line.speedup() < 1.2)) {
            notes.add(
                    "No run kept more than one core busy. Check that the script hands $SLURM_CPUS_PER_TASK or $SLURM_NTASKS to the program.");
        }
        if (lines.size() > 1
                && lines.stream().anyMatch(line -> line.point().median().toSeconds() < SHORTEST_SECONDS)) {
            notes.add("Accounting counts whole seconds, so runs this short give rough figures.");
        }
        return notes;
    }
}
