package sadvise.estimate.evidence;

import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import sadvise.estimate.Resource;
import sadvise.history.CredibleUsage;
import sadvise.history.Run;
import sadvise.history.RunState;
import sadvise.history.Usage;
import sadvise.job.Memory;
import sadvise.job.Plural;

/**
 * What similar runs did with their GPUs. Both figures are the highest samples, summed over a run's GPUs.
 *
 * @param runs those that completed and were measured, newest first
 * @param memory null unless every one of them shows some, since zero may mean that it was not measured
 * @param steady whether no recent run failed, as one does that outgrows a GPU, and the latest are measured and alike
 */
public record GpuUse(List<Run> runs, int percent, @Nullable Memory memory, boolean steady) {
    private static final int FEWEST_RUNS = 2;
    private static final int MOST_RUNS = 10;
    private static final double MOST_SPREAD = 2;

    /**
     * Null when too few runs were measured.
     *
     * @param recent newest first
     * @param gpus as many as the job asks for; runs with fewer say nothing of it
     */
    public static @Nullable GpuUse of(List<Run> recent, int gpus, int release) {
        List<Run> runs = recent.stream()
                .filter(run -> run.state() == RunState.COMPLETED
                        && run.allocation().gpus() >= gpus
                        && run.usage().gpuUtilisation() != null
                        && CredibleUsage.showsGpuUse(run, release)
                        && Resource.TIME.needed(run) >= Usage.SHORTEST_GPU_SECONDS)
                .limit(MOST_RUNS)
                .toList();
        if (runs.size() < FEWEST_RUNS) {
            return null;
        }
        Memory least = runs.stream()
                .map(GpuUse::memoryOf)
                .min(Comparator.naturalOrder())
                .orElseThrow();
        // A run that timed out or was cancelled still shows what the job can need.
        Memory most = recent.stream()
                .map(GpuUse::memoryOf)
                .max(Comparator.naturalOrder())
                .orElseThrow();
        boolean steady = recent.get(0).equals(runs.get(0))
                && recent.stream().limit(MOST_RUNS).noneMatch(run -> run.state() == RunState.FAILED)
                && !most.exceeds(least.times(MOST_SPREAD));
        return new GpuUse(
                runs, runs.stream().mapToInt(GpuUse::percentOf).max().orElse(0), least.isZero() ? null : most, steady);
    }

    /** Whether no sample shows GPU work or GPU memory. */
    public boolean isNone() {
        return percent == 0 && runs.stream().allMatch(run -> memoryOf(run).isZero());
    }

    /** One run's figures, for {@code check --why}. */
    public static String describe(Run run) {
        return "GPU use peaked at " + percentOf(run) + "%"
                + (memoryOf(run).isZero() ? "" : " and GPU memory at " + memoryOf(run)) + ", summed over "
                + Plural.of(run.allocation().gpus(), "GPU");
    }

    private static int percentOf(Run run) {
        return Objects.requireNonNullElse(run.usage().gpuUtilisation(), 0);
    }

    private static Memory memoryOf(Run run) {
        return Objects.requireNonNullElse(run.usage().gpuMemory(), Memory.ZERO);
    }
}
