package sadvise.scheduler.slurm.control;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import sadvise.job.Digest;
import sadvise.job.Memory;
import sadvise.scheduler.slurm.text.TresList;

/**
 * A job, an array task, or an array's pending tasks, as the controller has it now.
 *
 * @param rawId the id that an epilog is given
 * @param id what scontrol takes for this alone: {@code 12}, {@code 12_3} or {@code 12_[4-9]}
 * @param partitions one, unless it is pending
 * @param association its association's id
 * @param state as squeue spells it
 * @param end when it ends or ended; null while that is not known
 * @param limit null when it has none
 * @param memory for each node or each CPU, which squeue does not tell apart
 * @param outOfMemory whether the kernel killed its batch script for memory
 * @param script its path, or empty
 */
public record QueuedJob(
        String rawId,
        String id,
        boolean heterogeneous,
        String user,
        String account,
        String association,
        List<String> partitions,
        String qos,
        String reservation,
        String state,
        Instant submit,
        @Nullable Instant start,
        @Nullable Instant end,
        @Nullable Instant deadline,
        @Nullable Duration limit,
        Duration used,
        Memory memory,
        int cpus,
        int nodes,
        String nodeList,
        TresList tres,
        int restarts,
        boolean requeueable,
        boolean outOfMemory,
        String script,
        String name) {
    /** Whether it holds its nodes. */
    public boolean isRunning() {
        return Set.of("RUNNING", "CONFIGURING", "SUSPENDED", "STOPPED").contains(state);
    }

    public boolean isPending() {
        return state.equals("PENDING");
    }

    /** Changes when the job is moved to another partition, QOS or account. */
    public String placement() {
        return Digest.of(partitions + " " + qos + " " + association);
    }

    public long limitMinutes() {
        return limit == null ? Long.MAX_VALUE : limit.toMinutes();
    }
}
