package sadvise.scheduler.slurm;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Instant;
import java.util.List;
import sadvise.policy.SubmitKind;

/**
 * One submission that Slurm accepted: a job with all of its attempts and array tasks, or a heterogeneous component.
 *
 * @param id {@code 12} or {@code 12+1}
 * @param submit that of its first attempt
 * @param kind known only while the controller holds the job
 * @param reason the one that its comment gives for exceeding a limit; empty for none
 * @param figures one for each way in which its tasks and attempts differ; none while accounting has yet to report it
 */
public record AcceptedJob(
        String id, String user, String name, Instant submit, SubmitKind kind, String reason, List<Figures> figures) {
    /**
     * What Slurm shows of a request. Memory is in MiB, and any amount is 0 where it is unknown.
     *
     * @param partition a pending job's list, with commas
     * @param minutes the time limit; {@link #UNLIMITED} for none
     * @param memory for the whole job
     * @param memoryEach for each node or each CPU, which squeue does not tell apart; {@link #WHOLE_NODE} for --mem=0
     * @param gpusPerNode known only while it waits, like the two after it
     * @param arrayWidth the least number of tasks that may run at once
     * @param throttle known while tasks wait; {@link #UNLIMITED} for none
     * @param heldCpus 0 until it has started, like the three after it
     */
    @RecordBuilder
    public record Figures(
            String account,
            String partition,
            String qos,
            String constraint,
            long minutes,
            int cpus,
            int nodes,
            int maxNodes,
            int gpus,
            long memory,
            long memoryEach,
            long memoryPerGpu,
            boolean exclusive,
            int gpusPerNode,
            int cpusPerGpu,
            int threadsPerCore,
            int arrayWidth,
            int throttle,
            int heldCpus,
            int heldNodes,
            int heldGpus,
            long heldMemory)
            implements AcceptedJobFiguresBuilder.With {
        public static final int UNLIMITED = Integer.MAX_VALUE;
        public static final long WHOLE_NODE = -1;

        public boolean hasStarted() {
            return heldCpus > 0;
        }

        /** Whether this differs from an earlier state of the job only as the job's start would make it. */
        public boolean isSameRequestAs(Figures earlier) {
            return account.equals(earlier.account)
                    && qos.equals(earlier.qos)
                    && List.of(earlier.partition.split(",", -1)).containsAll(List.of(partition.split(",", -1)))
                    && (minutes <= earlier.minutes || earlier.minutes == 0)
                    && cpus == earlier.cpus
                    && nodes == earlier.nodes
                    && gpus == earlier.gpus
                    && memory == earlier.memory
                    && (throttle <= earlier.throttle || earlier.throttle == 0)
                    && (hasStarted()
                            || earlier.hasStarted()
                            || (maxNodes <= earlier.maxNodes
                                    && exclusive == earlier.exclusive
                                    && cpusPerGpu == earlier.cpusPerGpu
                                    && memoryPerGpu == earlier.memoryPerGpu));
        }
    }
}
