package sadvise.scheduler.slurm.control;

import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import sadvise.cluster.AccountingConfig;
import sadvise.history.Run;
import sadvise.scheduler.slurm.SlurmException;
import sadvise.scheduler.slurm.Sstat;

/** What watching running jobs needs of Slurm. */
public interface JobMonitor {
    /**
     * What the cluster measures, and what an account may do there.
     *
     * @param jobsArePrivate whether only an Operator sees other users' jobs
     * @param enforcesMemory whether a job is killed at its memory limit
     * @param tracksGpuUse whether {@code gres/gpuutil} is among the TRES
     * @param hasExternSteps whether a job has a step on each of its nodes, even where it runs nothing
     * @param gpuNodes by name
     */
    record Abilities(
            Controller.Setup rights,
            boolean jobsArePrivate,
            AccountingConfig accounting,
            boolean enforcesMemory,
            boolean tracksGpuUse,
            boolean hasExternSteps,
            Map<String, GpuNode> gpuNodes) {}

    /**
     * A node with GPUs.
     *
     * @param release its slurmd's, such as 240501 for 24.05.1; 0 when unknown
     * @param oneType whether its GPUs are all of one type, which rules out whole ones beside MIG instances
     */
    record GpuNode(int release, boolean oneType) {}

    /**
     * One answer of sstat's.
     *
     * @param account the one that ran it
     * @param steps by raw id, for only those jobs of which every step answered
     * @param nodeRequests how many requests the nodes answered
     */
    record Samples(String account, Map<String, List<Sstat.Sample>> steps, int nodeRequests) {}

    Abilities abilities(String account) throws SlurmException;

    List<StartedJob> jobs() throws SlurmException;

    /** With no ids, it only shows that the socket works. */
    Samples sample(Path socket, List<String> rawIds) throws SlurmException;

    void cancel(StartedJob job) throws SlurmException;

    /** Accounting's record of the attempt that started at a time, once it has ended. */
    Optional<Run> ended(String id, Instant start) throws SlurmException;
}
