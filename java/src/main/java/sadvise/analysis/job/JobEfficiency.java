package sadvise.analysis.job;

import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import sadvise.cluster.AccountingConfig;
import sadvise.estimate.Resource;
import sadvise.estimate.evidence.RunValidity;
import sadvise.history.Run;
import sadvise.history.RunState;
import sadvise.job.Durations;
import sadvise.job.Memory;
import sadvise.job.Plural;
import sadvise.scheduler.slurm.accounting.ReadSummary.Missing;

/**
 * What a job used of what it held.
 *
 * @param gpu null for a job without GPUs
 * @param peak the whole job's memory, or null where the samples cannot be trusted
 */
public record JobEfficiency(
        ResourceUse cpu,
        ResourceUse memory,
        ResourceUse time,
        @Nullable ResourceUse gpu,
        @Nullable Memory peak) {
    private static final String NEVER_RAN = "it has not run";

    /** Page cache fills whatever memory a job has, so a peak this near the limit may be only that. */
    private static final double FULL = 0.95;

    static JobEfficiency of(ReviewedJob job, AccountingConfig accounting, Set<Missing> missing) {
        Run run = job.run();
        if (run.state() == RunState.PENDING || (run.elapsed() == null && !missing.contains(Missing.ELAPSED))) {
            ResourceUse none = ResourceUse.unknown(NEVER_RAN);
            return new JobEfficiency(none, none, none, run.allocation().gpus() > 0 ? none : null, null);
        }
        String doubt = whyMemoryIsUnknown(job, accounting, missing);
        Memory peak = doubt.isEmpty() ? run.usage().peak() : null;
        return new JobEfficiency(
                cpu(job, missing),
                peak == null ? ResourceUse.unknown(doubt) : ofTask(job, "largest", memory(run, peak, accounting)),
                ofTask(job, "longest", time(run)),
                gpu(run),
                peak);
    }

    private static ResourceUse ofTask(ReviewedJob job, String which, ResourceUse figure) {
        return job.isArray() && figure.share() != null
                ? new ResourceUse(figure.share(), which + " task: " + figure.text())
                : figure;
    }

    /** A count of busy CPUs, such as 3.4 or 0.02. */
    static String busy(double cpus) {
        return String.format(Locale.ROOT, cpus < 0.95 ? "%.2f" : "%.1f", cpus);
    }

    private static ResourceUse cpu(ReviewedJob job, Set<Missing> missing) {
        Run run = job.run();
        Double busy = run.busyCpus();
        Duration used = run.usage().cpuTime();
        int cpus = run.allocation().cpus();
        if (busy != null && used != null && cpus > 0) {
            return new ResourceUse(
                    busy / cpus,
                    busy(busy) + " of " + Plural.of(cpus, "CPU") + " busy"
                            + (job.isArray() ? ", over all tasks" : ", " + Durations.format(used) + " of CPU time"));
        }
        for (Missing column : List.of(Missing.CPU_TIME, Missing.ELAPSED, Missing.CPUS)) {
            if (missing.contains(column)) {
                return ResourceUse.unknown(lacks(column));
            }
        }
        return ResourceUse.unknown(
                Duration.ZERO.equals(run.elapsed()) ? "it ran for under a second" : unrecorded(job, "CPU time"));
    }

    private static String whyMemoryIsUnknown(ReviewedJob job, AccountingConfig accounting, Set<Missing> missing) {
        Run run = job.run();
        Duration interval = accounting.sampleInterval();
        boolean unsampled = interval != null
                && run.elapsed() != null
                && run.elapsed().compareTo(interval) < 0
                && !accounting.catchesSpikes();
        if (unsampled && run.state().hasEnded() && run.state() != RunState.OUT_OF_MEMORY) {
            return "it ended within the " + Objects.requireNonNull(interval).toSeconds()
                    + " s between two samples of memory";
        }
        if (run.usage().peak() != null) {
            return "";
        }
        if (missing.contains(Missing.MEMORY_USED)) {
            return lacks(Missing.MEMORY_USED);
        }
        if (!accounting.gathersUsage()) {
            return "this cluster does not measure memory (JobAcctGatherType)";
        }
        return job.record().steps().stream()
                .filter(step -> step.peak() == null && step.largestTask() != null)
                .findFirst()
                .map(step -> "the largest task of step " + step.id() + " peaked at " + step.largestTask() + ", but "
                        + lacks(Missing.TASKS) + " to say how many there were")
                .orElseGet(() -> unrecorded(job, "sample of its memory"));
    }

    private static String unrecorded(ReviewedJob job, String what) {
        if (!job.run().state().hasEnded()
                || job.record().steps().stream().anyMatch(step -> !step.state().hasEnded())) {
            return "accounting learns of use only when a step ends";
        }
        return job.record().steps().isEmpty()
                ? "no step of it is on record (none ran, or sacct -X left them out)"
                : "accounting has no " + what;
    }

    private static ResourceUse memory(Run run, Memory peak, AccountingConfig accounting) {
        Memory held = run.allocation().memory();
        if (held == null) {
            return ResourceUse.unknown("it peaked at " + peak + ", but what it asked for is not on record");
        }
        double share = peak.ratioTo(held);
        Memory fullest = run.usage().peakPerNode();
        String text = peak + " of " + held
                + (run.allocation().nodes() > 1 && fullest != null
                        ? "; " + fullest + " of " + run.allocation().memoryPerNode() + " on the fullest node"
                        : "");
        if (run.state() == RunState.OUT_OF_MEMORY) {
            return new ResourceUse(
                    share,
                    text + (RunValidity.diedBetweenSamples(run) ? " in samples that missed its peak" : "")
                            + "; it needed more");
        }
        if ((share > FULL && accounting.pageCache() != AccountingConfig.PageCache.NOT_COUNTED)
                || RunValidity.mayBeMostlyCache(run, 0, accounting)) {
            return new ResourceUse(share, text + "; this may include page cache, which the job does not need");
        }
        boolean brief = run.state() == RunState.COMPLETED
                && run.elapsed() != null
                && !RunValidity.measuresNeed(run, Resource.MEMORY, accounting);
        return new ResourceUse(share, text + (brief ? "; so few samples may miss the peak" : ""));
    }

    private static ResourceUse time(Run run) {
        Duration elapsed = run.elapsed();
        Duration limit = run.allocation().time();
        if (elapsed == null) {
            return ResourceUse.unknown(lacks(Missing.ELAPSED));
        }
        String took = Durations.format(elapsed);
        if (limit == null) {
            return ResourceUse.unknown("it ran for " + took
                    + (run.allocation().timeLimit() == null ? ", and its limit is not on record" : " with no limit"));
        }
        return new ResourceUse(
                elapsed.toSeconds() / (double) limit.toSeconds(), took + " of " + Durations.format(limit));
    }

    private static @Nullable ResourceUse gpu(Run run) {
        int gpus = run.allocation().gpus();
        Integer percent = run.usage().gpuUtilisation();
        Memory memory = run.usage().gpuMemory();
        if (gpus == 0) {
            return null;
        }
        if (percent == null) {
            return ResourceUse.unknown("it held " + Plural.of(gpus, "GPU")
                    + ", but accounting has no gres/gpuutil"
                    + (gpus == 1
                            ? " (Slurm 23.02 and later can record it)"
                            : " known to cover them all (Slurm 24.05.1 and later can record it)"));
        }
        String text = "the highest sample of " + Plural.of(gpus, "GPU") + ", not a mean"
                + (memory == null || memory.isZero() ? "" : "; " + memory + " of GPU memory");
        return new ResourceUse(
                percent / (100.0 * gpus),
                text
                        + (percent == 0 && (memory == null || memory.isZero())
                                ? "; zero can also mean not measured"
                                : ""));
    }

    private static String lacks(Missing column) {
        return "the history has no " + column.field() + " column";
    }
}
