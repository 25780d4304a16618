package sadvise.service;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import sadvise.cluster.Cluster;
import sadvise.config.SiteConfig;
import sadvise.job.InputException;
import sadvise.slurm.ClusterSnapshot;
import sadvise.store.Texts;

/** The cluster as a site describes it in a file, or else as Slurm does, cached in memory and in the store. */
final class ClusterSource {
    private static final Duration LIFE = Duration.ofMinutes(5);

    /** When Slurm does not answer, what it said this long ago is still better than nothing. */
    private static final Duration STORED_LIFE = Duration.ofDays(7);

    private static final String NAME = "cluster";
    private static final String SEPARATOR = "\f";

    private final Surroundings around;
    private final Texts texts;
    private @Nullable Fresh<Cluster> current;
    private @Nullable SiteConfig readUnder;

    ClusterSource(Surroundings around) {
        this.around = around;
        this.texts = new Texts(around.source());
    }

    synchronized CompletableFuture<Cluster> get(SiteConfig site) {
        Path file = site.cluster();
        boolean changed =
                readUnder == null || (!site.equals(readUnder) && (file != null || readUnder.cluster() != null));
        readUnder = site;
        if (current == null || changed) {
            current = new Fresh<>(
                    LIFE,
                    () -> around.background()
                            .start(
                                    "reading the cluster",
                                    () -> file == null
                                            ? discover()
                                            : ClusterFiles.read(List.of(file), null)
                                                    .cluster()));
        }
        return current.get();
    }

    private Cluster discover() throws InputException {
        Optional<ClusterSnapshot> recent = around.brief() ? stored(LIFE) : Optional.empty();
        if (recent.isPresent()) {
            return recent.get().toCluster();
        }
        CompletableFuture<ClusterSnapshot> asked = around.background().start("asking Slurm for the cluster", () -> {
            ClusterSnapshot now = ClusterSnapshot.fetch(around.slurm());
            around.store()
                    .write(texts.put(
                            NAME,
                            around.clock().instant(),
                            String.join(SEPARATOR, now.config(), now.nodes(), now.partitions(), now.qos())));
            return now;
        });
        // A controller usually answers at once. The stored copy covers for one that is busy, or for a hung slurmdbd.
        Optional<ClusterSnapshot> snapshot = Deadline.after(Duration.ofMillis(700))
                .await(asked)
                .or(() -> stored(STORED_LIFE))
                .or(() -> Deadline.after(Duration.ofMinutes(1)).await(asked));
        return snapshot.orElseThrow(() -> new InputException("Slurm did not describe it, and no recent copy is stored"))
                .toCluster();
    }

    private Optional<ClusterSnapshot> stored(Duration life) {
        return Deadline.after(Duration.ofSeconds(1))
                .await(around.store().read(texts.get(NAME)))
                .flatMap(kept -> kept)
                .filter(kept -> kept.at().isAfter(around.clock().instant().minus(life)))
                .map(kept -> kept.body().split(SEPARATOR, -1))
                .filter(parts -> parts.length == 4)
                .map(parts -> new ClusterSnapshot(parts[0], parts[1], parts[2], parts[3]));
    }
}
