package sadvise.scheduler.slurm;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import sadvise.cluster.Cluster;
import sadvise.scheduler.slurm.discovery.ClusterBuilder;

/**
 * What Slurm said of the cluster, as it said it, so that a cache outlives changes to the model.
 *
 * @param qos empty where there is no job database, or it did not answer
 */
public record ClusterSnapshot(String config, String nodes, String partitions, String qos) {
    /** Asks the four questions at once. */
    public static ClusterSnapshot fetch(SlurmCommands slurm) throws SlurmException {
        CompletableFuture<String> config = ask(slurm, "scontrol", "show", "config");
        CompletableFuture<String> nodes = ask(slurm, "scontrol", "--all", "--oneliner", "show", "node");
        CompletableFuture<String> partitions = ask(slurm, "scontrol", "--all", "--oneliner", "show", "partition");
        CompletableFuture<String> qos = ask(
                slurm,
                "sacctmgr",
                "--parsable2",
                "show",
                "qos",
                "format=Name,Flags,MaxWall,MaxTRES,MaxTRESPerNode,MaxTRESPU");
        return new ClusterSnapshot(
                answer(config),
                unlessPrivate(nodes),
                unlessPrivate(partitions),
                qos.exceptionally(e -> "").join());
    }

    public Cluster toCluster() {
        ClusterBuilder description = new ClusterBuilder();
        for (String text : List.of(config, nodes, partitions, qos)) {
            description.read("Slurm", text, null);
        }
        return description.cluster();
    }

    private static CompletableFuture<String> ask(SlurmCommands slurm, String... command) {
        return SlurmCommands.inBackground(() -> slurm.run(List.of(command)));
    }

    /** PrivateData=nodes or partitions hides that part, and the rest is still of use. */
    private static String unlessPrivate(CompletableFuture<String> question) throws SlurmException {
        try {
            return answer(question);
        } catch (SlurmException e) {
            if (String.valueOf(e.getMessage()).contains("Access/permission denied")) {
                return "";
            }
            throw e;
        }
    }

    private static String answer(CompletableFuture<String> question) throws SlurmException {
        try {
            return question.join();
        } catch (CompletionException e) {
            if (e.getCause() instanceof SlurmException failure) {
                throw failure;
            }
            throw e;
        }
    }
}
