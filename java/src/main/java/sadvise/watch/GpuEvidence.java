package sadvise.watch;

import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import sadvise.scheduler.slurm.Sstat.Sample;
import sadvise.scheduler.slurm.Sstat.Spread;
import sadvise.scheduler.slurm.control.JobMonitor.GpuNode;
import sadvise.scheduler.slurm.control.StartedJob;

/** Tells a GPU that is idle from one that Slurm cannot read, for which it also reports zero. */
final class GpuEvidence {
    private static final Duration VALID_FOR = Duration.ofDays(1);
    private static final int FIRST_WITH_FIGURES = 23_02_00;
    private static final int TOTALS_ARE_RIGHT = 23_02_06;
    private static final int COUNTS_EVERY_GPU = 24_05_01;

    private final Map<String, Instant> showedUse = new HashMap<>();
    /** Unlike a peak, which stays when readings stop, this is of the moment of the sample. */
    private final Map<String, Instant> wasInUse = new HashMap<>();

    private Map<String, GpuNode> nodes = Map.of();

    void setNodes(Map<String, GpuNode> current) {
        nodes = current;
        showedUse.keySet().retainAll(current.keySet());
        wasInUse.keySet().retainAll(current.keySet());
    }

    /** Notes the nodes on which these steps show any use. */
    void learn(List<Sample> steps, Instant now) {
        for (Sample step : steps) {
            Spread percent = step.gpuPercent();
            if (percent != null && percent.total() > 0 && step.nodes().size() == 1) {
                wasInUse.put(step.nodes().get(0), now);
            }
            if (percent != null && percent.most() > 0) {
                (percent.least() > 0 || step.nodes().size() == 1 ? step.nodes() : List.of(percent.mostNode()))
                        .forEach(node -> showedUse.put(node, now));
            }
        }
    }

    /** Whether each node of these steps has had a GPU in use, by any job, after a time. */
    boolean wereInUseAfter(List<Sample> steps, Instant time) {
        return steps.stream()
                .flatMap(step -> step.nodes().stream())
                .allMatch(name -> wasInUse.getOrDefault(name, Instant.EPOCH).isAfter(time));
    }

    /** @param hasUsedGpu whether the job itself has ever shown use */
    boolean zeroMeansIdle(StartedJob job, List<Sample> steps, JobReading.Gpu gpu, boolean hasUsedGpu, Instant now) {
        return steps.stream().flatMap(step -> step.nodes().stream()).allMatch(name -> {
            GpuNode node = nodes.get(name);
            if (node == null
                    || showedUse.getOrDefault(name, Instant.EPOCH).isBefore(now.minus(VALID_FOR))
                    || (node.release() >= FIRST_WITH_FIGURES && node.release() < TOTALS_ARE_RIGHT)) {
                return false;
            }
            boolean alike = node.release() >= COUNTS_EVERY_GPU && node.oneType();
            return hasUsedGpu ? alike || job.gpus() == 1 : alike && gpu.neverHeldMemory();
        });
    }
}
