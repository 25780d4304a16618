package sadvise.lab;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import sadvise.cluster.Cluster;
import sadvise.config.ClusterFile;
import sadvise.engine.Advice;
import sadvise.job.InputException;
import sadvise.job.Request;
import sadvise.job.Submission;
import sadvise.job.User;
import sadvise.render.text.AdviceText;
import sadvise.rule.Finding;
import sadvise.rule.JobOnCluster;
import sadvise.rule.RuleSettings;
import sadvise.script.submit.SbatchReading;

/** Clusters and situations for tests, written as users write them. */
public final class Examples {
    public static final Instant NOW = Instant.parse("2027-03-10T12:00:00Z");

    private Examples() {}

    /** The shipped example: 80, 100, 20, 14, 4 and 2 nodes of 64, 128, 192, 256, 512 and 1024 GB. */
    public static Cluster shippedCluster() {
        try {
            return cluster(Files.readString(Path.of("config/cluster.toml")));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static Cluster cluster(String toml) {
        try {
            return ClusterFile.parse("cluster.toml", toml);
        } catch (InputException e) {
            throw new AssertionError(e);
        }
    }

    public static JobOnCluster jobOnCluster(Cluster cluster, String options) {
        return jobOnCluster(cluster, User.named("ada"), options);
    }

    public static JobOnCluster jobOnCluster(Cluster cluster, User user, String options) {
        List<String> words =
                Stream.of((options + " job.sh").strip().split(" +")).toList();
        Request request = SbatchReading.read("#!/bin/sh\ntrue\n", "job.sh", words, Map.of())
                .components()
                .get(0)
                .request();
        return JobOnCluster.of(Submission.of(user, NOW, request), cluster, RuleSettings.DEFAULT);
    }

    /** The options that findings suggest, as they are pasted. */
    public static String suggested(List<Finding> findings) {
        return AdviceText.options(Advice.changesOf(findings));
    }
}
