package sadvise.history;

import java.time.Duration;
import org.jspecify.annotations.Nullable;
import sadvise.job.Memory;

/**
 * What a run used, folded from its steps. Null means that accounting does not say.
 *
 * @param peak an upper bound on the whole job's memory at one time, as far as sampling saw it
 * @param peakPerNode the same for its fullest node
 * @param workingNodes the most nodes that its steps worked on at once; the batch step counts one, the extern step none
 * @param disk bytes read and written
 * @param gpuUtilisation the highest sample, in percent summed over GPUs
 */
public record Usage(
        @Nullable Duration cpuTime,
        @Nullable Memory peak,
        @Nullable Memory peakPerNode,
        @Nullable Integer workingNodes,
        @Nullable Memory disk,
        @Nullable Integer gpuUtilisation,
        @Nullable Memory gpuMemory) {
    public static final Usage UNKNOWN = new Usage(null, null, null, null, null, null, null);

    public Usage withoutPeak() {
        return new Usage(cpuTime, null, null, workingNodes, disk, gpuUtilisation, gpuMemory);
    }

    public Usage withoutCpuTime() {
        return new Usage(null, peak, peakPerNode, workingNodes, disk, gpuUtilisation, gpuMemory);
    }

    public Usage withoutGpus() {
        return new Usage(cpuTime, peak, peakPerNode, workingNodes, disk, null, null);
    }

    /** A shorter run may have used a GPU between two samples. */
    public static final long SHORTEST_GPU_SECONDS = 120;
}
