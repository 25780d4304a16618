package sadvise.scheduler.slurm.control;

import java.time.Instant;
import sadvise.job.Memory;

/**
 * A job or array task that holds its nodes.
 *
 * @param rawId what sstat takes
 * @param id what scancel takes for this alone: {@code 12} or {@code 12_3}
 * @param running false while it is suspended or stopped
 * @param memory on all its nodes, like {@code gpus}; zero where Slurm allocates none
 */
public record StartedJob(
        String rawId,
        String id,
        boolean heterogeneous,
        String user,
        String account,
        String partition,
        String qos,
        boolean running,
        Instant start,
        int nodes,
        int gpus,
        Memory memory,
        boolean batch,
        String name) {

    /** The id of its array, or else its own. */
    public String arrayId() {
        int task = id.indexOf('_');
        return task < 0 ? id : id.substring(0, task);
    }

    /** Open OnDemand runs its sessions as batch jobs, under these names. */
    public boolean isInteractive() {
        return !batch || name.startsWith("sys/dashboard/") || name.startsWith("ondemand/");
    }
}
