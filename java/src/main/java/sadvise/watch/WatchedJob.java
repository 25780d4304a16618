package sadvise.watch;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import sadvise.scheduler.slurm.Sstat.Sample;
import sadvise.scheduler.slurm.control.StartedJob;
import sadvise.watch.IdleSpell.Activity;

/** What the samples of one running job have shown. */
final class WatchedJob {
    final IdleSpell gpus = new IdleSpell();

    /** The whole job's CPUs and disk traffic. */
    final IdleSpell work = new IdleSpell();

    /** The nodes that have no step. */
    final IdleSpell spareNodes = new IdleSpell();

    StartedJob job;
    Instant askedAt;

    /** How many requests the nodes get when it is sampled. */
    int requests;

    /** Whether a warning or a cancellation may be near, so that it is sampled at every round. */
    boolean urgent;

    /**
     * Whether the GPUs' idleness cannot be that of readings that have stopped, which are zero too: the job still shows GPU
     * memory, or does nothing at all, or its nodes have shown use since it fell idle.
     */
    boolean gpusAreSurelyIdle;

    private @Nullable JobReading latest;

    /** The last reading with GPU figures, however many samples have failed since. */
    private @Nullable JobReading lastWithGpu;

    private boolean hasUsedGpu;

    WatchedJob(StartedJob job) {
        this.job = job;
        askedAt = job.start();
        requests = 2 * job.nodes();
    }

    /** Null if the job was not measured when last asked. */
    @Nullable
    JobReading latest() {
        return latest;
    }

    /**
     * Takes a sample, which has no steps if it failed.
     *
     * @param longestGap samples of a GPU that are further apart say too little of the time between them
     */
    void add(List<Sample> steps, Instant now, GpuEvidence evidence, Duration longestGap) {
        JobReading before = latest;
        JobReading reading = JobReading.of(steps, now);
        latest = reading;
        askedAt = now;
        if (reading == null) {
            List.of(gpus, work, spareNodes).forEach(IdleSpell::reset);
            return;
        }
        requests = steps.stream().mapToInt(step -> step.nodes().size()).sum();
        evidence.learn(steps, now);
        if (before != null && before.at().isBefore(now.minus(longestGap))) {
            gpus.reset();
        }
        gpus.add(job.gpus() == 0 ? Activity.UNKNOWN : gpuActivity(lastWithGpu, reading, steps, evidence), reading);
        lastWithGpu = reading.gpu() == null ? lastWithGpu : reading;
        // Work on a node without a step, as through ssh, is not measured.
        boolean comparable = before != null && before.steps() == reading.steps() && reading.nodes() == job.nodes();
        work.add(before != null && comparable ? workActivity(before, reading) : Activity.UNKNOWN, reading);
        JobReading.Gpu gpu = reading.gpu();
        JobReading idleFrom = gpus.first();
        gpusAreSurelyIdle = gpu != null
                && idleFrom != null
                && (gpu.bytes() > 0 || work.is(Activity.IDLE) || evidence.wereInUseAfter(steps, idleFrom.at()));
        spareNodes.add(before != null && comparable ? spareActivity(before, reading) : Activity.UNKNOWN, reading);
    }

    private Activity gpuActivity(
            @Nullable JobReading before, JobReading reading, List<Sample> steps, GpuEvidence evidence) {
        JobReading.Gpu gpu = reading.gpu();
        if (gpu == null) {
            return Activity.UNKNOWN;
        }
        hasUsedGpu |= gpu.percent() > 0 || gpu.peakPercent() > 0;
        if (gpu.percent() > 0) {
            return Activity.BUSY;
        }
        JobReading.Gpu earlier = before == null ? null : before.gpu();
        // A step that uses a GPU has started or ended.
        if (earlier != null && gpu.usedBy() != earlier.usedBy()) {
            return Activity.BUSY;
        }
        if (before != null && before.steps() != reading.steps()) {
            return Activity.UNKNOWN;
        }
        // A sample is of one moment. These show use between two of them.
        if (earlier != null && (gpu.peakPercent() != earlier.peakPercent() || gpu.bytes() != earlier.bytes())) {
            return Activity.BUSY;
        }
        return reading.nodes() == job.nodes() && evidence.zeroMeansIdle(job, steps, gpu, hasUsedGpu, reading.at())
                ? Activity.IDLE
                : Activity.UNKNOWN;
    }

    private Activity workActivity(JobReading before, JobReading reading) {
        if (gpus.is(Activity.BUSY)
                || reading.hasWorkedSince(before)
                || reading.hasWorkedSince(Objects.requireNonNullElse(work.first(), before))) {
            return Activity.BUSY;
        }
        // A batch job may be waiting for a GPU whose work cannot be seen.
        return job.gpus() > 0 && !job.isInteractive() && gpus.is(Activity.UNKNOWN) ? Activity.UNKNOWN : Activity.IDLE;
    }

    private Activity spareActivity(JobReading before, JobReading reading) {
        if (reading.workingNodes() == job.nodes()
                || reading.externHasWorkedSince(before)
                || reading.externHasWorkedSince(Objects.requireNonNullElse(spareNodes.first(), before))) {
            return Activity.BUSY;
        }
        return reading.workingNodes() == 0 ? Activity.UNKNOWN : Activity.IDLE;
    }
}
