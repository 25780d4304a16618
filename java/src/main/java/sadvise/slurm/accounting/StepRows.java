package sadvise.slurm.accounting;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import sadvise.history.RunState;
import sadvise.job.Memory;
import sadvise.slurm.text.TresList;
import sadvise.slurm.text.Values;

/** Reads a step's row. */
final class StepRows {
    private static final List<Field> USAGE = List.of(Field.USAGE_TOTAL, Field.USAGE_MEAN, Field.USAGE_MAX);

    private StepRows() {}

    static Step read(String id, String name, String nodeList, Cells cells) throws OddRow {
        Timing timing = Timing.of(cells);
        TresList held = cells.tres(Field.TRES);
        TresList total = cells.tres(Field.USAGE_TOTAL);
        int cpus = JobRows.firstKnown(
                cells.count(Field.CPUS), Values.count(held.get("cpu")), cells.count(Field.REQUESTED_CPUS));
        int nodes = Step.isLaunched(id) || id.equals("extern") ? JobRows.nodes(cells) : 1;
        Duration cpuTime = cpuTime(cells);
        int tasks = tasks(id, cells, cpus, nodes, cpuTime);
        Memory largest = cells.size(Field.MAX_RSS);
        if (largest == null) {
            largest = Values.size(cells.tres(Field.USAGE_MAX).get("mem"));
        }
        Memory peak = Values.size(total.get("mem"));
        // MaxRSS is one task's peak.
        if (peak == null && largest != null && (tasks > 0 || largest.isZero())) {
            peak = largest.times(tasks);
        }
        if (peak != null && largest != null) {
            peak = peak.max(largest);
        }
        Exit exit = Exit.parse(cells.text(Field.EXIT));
        Memory gpuUtilisation = gpuFigure(cells, "gres/gpuutil", tasks);
        return new Step(
                id,
                name,
                exit.isMemoryKill() ? RunState.OUT_OF_MEMORY : timing.state(),
                exit,
                timing.start(),
                timing.end(),
                timing.elapsed(),
                tasks,
                cpus,
                nodes,
                nodeList,
                Values.positiveMebibytes(held.get("mem")),
                withSampled(cpuTime, Values.duration(total.get("cpu"))),
                largest,
                peak,
                disk(cells, tasks),
                gpuUtilisation == null ? null : (int) Math.min(gpuUtilisation.bytes(), Integer.MAX_VALUE),
                gpuFigure(cells, "gres/gpumem", tasks));
    }

    /** The CPU time used. CPUTime is not that: it is only the time for which CPUs were held. */
    static @Nullable Duration cpuTime(Cells cells) throws OddRow {
        if (cells.has(Field.CPU_TIME)) {
            return cells.duration(Field.CPU_TIME);
        }
        Duration user = cells.duration(Field.USER_CPU);
        Duration system = cells.duration(Field.SYSTEM_CPU);
        return user == null || system == null ? user : user.plus(system);
    }

    /** TotalCPU lacks children that were killed before their parent waited for them. The sampled time has them. */
    private static @Nullable Duration withSampled(@Nullable Duration reported, @Nullable Duration sampled) {
        if (reported == null) {
            return sampled;
        }
        return sampled != null && sampled.toMillis() > 1.5 * reported.toMillis() + 1000 ? sampled : reported;
    }

    /** Without NTasks, the count is 0 unless something else settles it: a guess of one would understate an MPI job. */
    private static int tasks(String id, Cells cells, int cpus, int nodes, @Nullable Duration cpuTime) throws OddRow {
        int stated = JobRows.firstKnown(cells.count(Field.TASKS));
        if (stated > 0) {
            return stated;
        }
        int least = Math.max(1, nodes);
        if (cells.has(Field.TASKS) || !Step.isLaunched(id) || cpus <= least) {
            return least;
        }
        Duration mean = cells.duration(Field.MEAN_CPU);
        if (mean == null || cpuTime == null || mean.toSeconds() < 10) {
            return 0;
        }
        return (int) Math.max(least, Math.min(cpus, Math.round(cpuTime.toSeconds() / (double) mean.toSeconds())));
    }

    private static @Nullable Memory disk(Cells cells, int tasks) throws OddRow {
        Memory read = traffic(cells, Field.USAGE_TOTAL, Field.MEAN_READ, Field.MAX_READ, tasks);
        Memory written = traffic(cells, Field.OUTPUT_TOTAL, Field.MEAN_WRITTEN, Field.MAX_WRITTEN, tasks);
        return read == null ? written : written == null ? read : Folding.sum(read, written);
    }

    private static @Nullable Memory traffic(Cells cells, Field total, Field mean, Field max, int tasks) {
        Memory all = Values.size(cells.tres(total).get("fs/disk"));
        Memory each = Values.size(cells.text(cells.has(mean) ? mean : max));
        return all != null || each == null ? all : each.times(Math.max(1, tasks));
    }

    private static @Nullable Memory gpuFigure(Cells cells, String key, int tasks) {
        for (Field field : USAGE) {
            String text = cells.tres(field).get(key);
            if (text.isEmpty()) {
                continue;
            }
            // Before Slurm 23.11.7, --units turned the percentage into a size such as 0.00G.
            Memory figure =
                    key.endsWith("util") && !text.chars().allMatch(Character::isDigit) ? null : Values.size(text);
            if (figure != null) {
                return field == Field.USAGE_TOTAL ? figure : figure.times(Math.max(1, tasks));
            }
        }
        return null;
    }
}
