package sadvise.scheduler.slurm;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import sadvise.cluster.Cluster;
import sadvise.scheduler.slurm.discovery.ClusterBuilder;

/**
 * The raw output of Slurm's commands about the cluster, so that a cache outlives changes to the model.
 *
 * @param qos empty where there is no job database, or it did not answer
 */
public record ClusterSnapshot(String config, String nodes, String partitions, String qos) {
    /** Runs the four queries at once. */
    public static ClusterSnapshot fetch(SlurmCommands slurm) throws SlurmException {
        CompletableFuture<String> config = start(slurm, "scontrol", "show", "config");
        CompletableFuture<String> nodes = start(slurm, "scontrol", "--all", "--oneliner", "show", "node");
        CompletableFuture<String> partitions = start(slurm, "scontrol", "--all", "--oneliner", "show", "partition");
        CompletableFuture<String> qos = start(
                slurm,
                "sacctmgr",
                "--parsable2",
                "show",
                "qos",
                "format=Name,Flags,MaxWall,MaxTRES,MaxTRESPerNode,MaxTRESPU");
        return new ClusterSnapshot(
                await(config),
                unlessPrivate(nodes),
                unlessPrivate(partitions),
                qos.exceptionally(e -> "").join());
    }

    public Cluster toCluster() {
        ClusterBuilder builder = new ClusterBuilder();
        for (String text : List.of(config, nodes, partitions, qos)) {
            builder.read("Slurm", text, null);
        }
        return builder.cluster();
    }

    private static CompletableFuture<String> start(SlurmCommands slurm, String... command) {
        return SlurmCommands.inBackground(() -> slurm.run(List.of(command)));
    }

    /** PrivateData=nodes or partitions hides that part, and the rest is still useful. */
    private static String unlessPrivate(CompletableFuture<String> query) throws SlurmException {
        try {
            return await(query);
        } catch (SlurmException e) {
            if (String.valueOf(e.getMessage()).contains("Access/permission denied")) {
                return "";
            }
            throw e;
        }
    }

    private static String await(CompletableFuture<String> query) throws SlurmException {
        try {
            return query.join();
        } catch (CompletionException e) {
            if (e.getCause() instanceof SlurmException failure) {
                throw failure;
            }
            throw e;
        }
    }
}
