package sadvise.scheduler.slurm.accounting;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import sadvise.history.RunState;
import sadvise.job.Memory;

/**
 * One step of a job. Counts are 0, and the rest null or empty, when unknown.
 *
 * @param id {@code batch}, {@code extern}, {@code interactive} or a number
 * @param allowed the memory that the step was given, on all its nodes
 * @param largestTask the peak memory of its largest task
 * @param peak the sum of its tasks' peaks
 * @param measuredByCgroup whether its memory is known to be cgroup v2's figure, which may count page cache
 */
@RecordBuilder
public record Step(
        String id,
        String name,
        RunState state,
        JobExitCode exit,
        @Nullable Instant start,
        @Nullable Instant end,
        @Nullable Duration elapsed,
        int tasks,
        int cpus,
        int nodes,
        String nodeList,
        @Nullable Memory allowed,
        @Nullable Duration cpuTime,
        @Nullable Memory largestTask,
        @Nullable Memory peak,
        boolean measuredByCgroup,
        @Nullable Memory disk,
        @Nullable Integer gpuUtilisation,
        @Nullable Memory gpuMemory)
        implements StepBuilder.With {
    /** The id of a step whose number a spreadsheet or a narrow column has lost. */
    static final String UNNUMBERED = "?";

    /** The ids of the steps that last as long as the job. */
    static final List<String> JOB_LONG = List.of("batch", "extern", "interactive");

    /** Slurm's own holder of the allocation, which does no work unless an ssh session is adopted into it. */
    public boolean isExtern() {
        return id.equals("extern");
    }

    /** Whether srun started it, as opposed to the steps that last as long as the job. */
    public boolean isLaunched() {
        return isLaunched(id);
    }

    static boolean isLaunched(String id) {
        return !JOB_LONG.contains(id);
    }

    /** The peak on its fullest node, with the tasks taken as evenly spread. */
    public @Nullable Memory peakPerNode() {
        if (peak == null || nodes <= 1 || largestTask == null || tasks == 0) {
            return peak;
        }
        return peak.min(largestTask.times(Math.ceil(tasks / (double) nodes)));
    }
}
