package sadvise.scheduler.slurm.accounting;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import sadvise.history.CredibleUsage;
import sadvise.history.RunState;
import sadvise.job.Memory;
import sadvise.scheduler.slurm.text.SlurmValues;
import sadvise.scheduler.slurm.text.TresList;

/** Reads a step's row. */
final class StepRowParser {
    private static final List<SacctField> USAGE =
            List.of(SacctField.USAGE_TOTAL, SacctField.USAGE_MEAN, SacctField.USAGE_MAX);

    private StepRowParser() {}

    static Step read(String id, String name, String nodeList, SacctCells cells) throws UnreadableRow {
        RowTimes timing = RowTimes.of(cells, null);
        TresList held = cells.tres(SacctField.TRES);
        TresList total = cells.tres(SacctField.USAGE_TOTAL);
        int cpus = JobRowParser.firstKnown(
                cells.count(SacctField.CPUS),
                SlurmValues.count(held.get("cpu")),
                cells.count(SacctField.REQUESTED_CPUS));
        int nodes = Step.isLaunched(id) || id.equals("extern") ? JobRowParser.nodes(cells) : 1;
        Duration cpuTime = cpuTime(cells);
        int tasks = tasks(id, cells, cpus, nodes, cpuTime);
        Memory largest = cells.size(SacctField.MAX_RSS);
        if (largest == null) {
            largest = SlurmValues.size(cells.tres(SacctField.USAGE_MAX).get("mem"));
        }
        Memory peak = SlurmValues.size(total.get("mem"));
        // MaxRSS is one task's peak.
        if (peak == null && largest != null && (tasks > 0 || largest.isZero())) {
            peak = largest.times(tasks);
        }
        if (peak != null && largest != null) {
            peak = peak.max(largest);
        }
        if (largest != null && largest.exceeds(CredibleUsage.MOST_MEMORY_ON_A_NODE)) {
            largest = null;
            peak = null;
        }
        JobExitCode exit = JobExitCode.parse(cells.text(SacctField.EXIT));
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
                SlurmValues.positiveMebibytes(held.get("mem")),
                withSampled(cpuTime, SlurmValues.duration(total.get("cpu"))),
                largest,
                peak,
                // Only cgroup v2 has no figure for virtual memory.
                JobRowParser.positive(peak) != null && Memory.ZERO.equals(SlurmValues.size(total.get("vmem"))),
                disk(cells, tasks),
                gpuUtilisation == null ? null : (int) Math.min(gpuUtilisation.bytes(), Integer.MAX_VALUE),
                gpuFigure(cells, "gres/gpumem", tasks));
    }

    /** Whether the row has a figure for memory, readable or not, or may have lost one to the width of a column. */
    static boolean wasSampled(SacctCells cells) {
        return !SacctCells.isAbsent(cells.text(SacctField.MAX_RSS))
                || (!cells.has(SacctField.MAX_RSS)
                        && (cells.isCut(SacctField.USAGE_TOTAL) || cells.isCut(SacctField.USAGE_MAX)));
    }

    /** The CPU time used. CPUTime is not that: it is only the time for which CPUs were held. */
    static @Nullable Duration cpuTime(SacctCells cells) throws UnreadableRow {
        if (cells.has(SacctField.CPU_TIME)) {
            return cells.duration(SacctField.CPU_TIME);
        }
        Duration user = cells.duration(SacctField.USER_CPU);
        Duration system = cells.duration(SacctField.SYSTEM_CPU);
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
    private static int tasks(String id, SacctCells cells, int cpus, int nodes, @Nullable Duration cpuTime)
            throws UnreadableRow {
        int stated = JobRowParser.firstKnown(cells.count(SacctField.TASKS));
        if (stated > 0) {
            return stated;
        }
        int least = Math.max(1, nodes);
        if (!Step.isLaunched(id) || (cpus > 0 && cpus <= least)) {
            return least;
        }
        Duration mean = cells.duration(SacctField.MEAN_CPU);
        if (mean == null || cpuTime == null || mean.toSeconds() < 10) {
            return 0;
        }
        long implied = Math.round(cpuTime.toSeconds() / (double) mean.toSeconds());
        return (int) Math.max(least, Math.min(cpus > 0 ? cpus : Integer.MAX_VALUE, implied));
    }

    private static @Nullable Memory disk(SacctCells cells, int tasks) throws UnreadableRow {
        Memory read = traffic(cells, SacctField.USAGE_TOTAL, SacctField.MEAN_READ, SacctField.MAX_READ, tasks);
        Memory written =
                traffic(cells, SacctField.OUTPUT_TOTAL, SacctField.MEAN_WRITTEN, SacctField.MAX_WRITTEN, tasks);
        return read == null ? written : written == null ? read : StepAggregator.sum(read, written);
    }

    private static @Nullable Memory traffic(
            SacctCells cells, SacctField total, SacctField mean, SacctField max, int tasks) {
        Memory all = SlurmValues.size(cells.tres(total).get("fs/disk"));
        Memory each = SlurmValues.size(cells.text(cells.has(mean) ? mean : max));
        return all != null || each == null ? all : each.times(Math.max(1, tasks));
    }

    private static @Nullable Memory gpuFigure(SacctCells cells, String key, int tasks) {
        for (SacctField field : USAGE) {
            String text = cells.tres(field).get(key);
            if (text.isEmpty()) {
                continue;
            }
            // Before Slurm 23.11.7, --units turned the percentage into a size such as 0.00G.
            Memory figure =
                    key.endsWith("util") && !text.chars().allMatch(Character::isDigit) ? null : SlurmValues.size(text);
            if (figure != null) {
                return field == SacctField.USAGE_TOTAL ? figure : figure.times(Math.max(1, tasks));
            }
        }
        return null;
    }
}
