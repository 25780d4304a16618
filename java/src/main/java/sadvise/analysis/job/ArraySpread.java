package sadvise.analysis.job;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import sadvise.analysis.history.MinMedianMax;
import sadvise.history.Run;
import sadvise.history.RunState;
import sadvise.job.Durations;
import sadvise.scheduler.slurm.accounting.JobRecord;

/**
 * How an array's tasks differ. Each range is over the tasks that have ended.
 *
 * @param states the number of tasks in each
 * @param outliers the killed first, then the furthest from the median
 */
public record ArraySpread(
        Map<RunState, Integer> states,
        @Nullable MinMedianMax seconds,
        @Nullable MinMedianMax mebibytes,
        @Nullable MinMedianMax cpuShare,
        List<Outlier> outliers) {
    private static final double OUTLYING = 2;
    private static final double NOISE_SECONDS = 10;
    private static final double NOISE_MIB = 100;

    /** A task that died, or needed over twice the median. */
    public record Outlier(String id, String why) {}

    private record Ranked(Outlier outlier, double rank) {}

    static ArraySpread of(List<JobRecord> tasks) {
        Map<RunState, Integer> states = new EnumMap<>(RunState.class);
        tasks.forEach(task -> states.merge(task.run().state(), task.run().tasks(), Integer::sum));
        List<Run> ended = tasks.stream()
                .map(JobRecord::run)
                .filter(run -> run.state().hasEnded())
                .toList();
        MinMedianMax seconds = range(ended, ArraySpread::seconds);
        MinMedianMax memory = range(ended, ArraySpread::mebibytes);
        MinMedianMax cpu = range(
                ended,
                run -> run.busyCpus() == null || run.allocation().cpus() == 0
                        ? null
                        : run.busyCpus() / run.allocation().cpus());
        return new ArraySpread(
                states,
                seconds,
                memory,
                cpu,
                tasks.stream()
                        .filter(task -> task.run().state().hasEnded())
                        .map(task -> outlier(task, seconds, memory))
                        .flatMap(Optional::stream)
                        .sorted(Comparator.comparingDouble(Ranked::rank).reversed())
                        .map(Ranked::outlier)
                        .toList());
    }

    public int tasks() {
        return states.values().stream().mapToInt(count -> count).sum();
    }

    private static Optional<Ranked> outlier(
            JobRecord task, @Nullable MinMedianMax seconds, @Nullable MinMedianMax memory) {
        Run run = task.run();
        FailureCause failure = FailureCause.of(task);
        if (failure != null && run.state() != RunState.CANCELLED) {
            return Optional.of(new Ranked(new Outlier(run.id(), failure.message()), Double.MAX_VALUE));
        }
        double longer = excess(seconds(run), seconds, NOISE_SECONDS);
        double larger = excess(mebibytes(run), memory, NOISE_MIB);
        List<String> why = new ArrayList<>();
        if (longer > 0 && run.elapsed() != null) {
            why.add(String.format(
                    Locale.ROOT, "took %s, %.1f times the median", Durations.format(run.elapsed()), longer));
        }
        if (larger > 0) {
            why.add(String.format(
                    Locale.ROOT,
                    "peaked at %s, %.1f times the median",
                    run.usage().peak(),
                    larger));
        }
        return why.isEmpty()
                ? Optional.empty()
                : Optional.of(new Ranked(new Outlier(run.id(), String.join("; ", why)), Math.max(longer, larger)));
    }

    private static double excess(@Nullable Double value, @Nullable MinMedianMax range, double noise) {
        return value != null && range != null && value > OUTLYING * range.median() && value - range.median() > noise
                ? value / Math.max(1, range.median())
                : 0;
    }

    private static @Nullable Double seconds(Run run) {
        return run.elapsed() == null ? null : (double) run.elapsed().toSeconds();
    }

    private static @Nullable Double mebibytes(Run run) {
        return run.usage().peak() == null ? null : (double) run.usage().peak().mib();
    }

    private static @Nullable MinMedianMax range(List<Run> runs, Function<Run, @Nullable Double> figure) {
        return MinMedianMax.of(runs.stream()
                .map(figure)
                .filter(Objects::nonNull)
                .mapToDouble(Double::doubleValue)
                .toArray());
    }
}
