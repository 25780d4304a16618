package sadvise.context;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import sadvise.cluster.Cluster;
import sadvise.config.SiteConfig;
import sadvise.job.InputException;
import sadvise.scheduler.slurm.ClusterSnapshot;
import sadvise.store.KeyValueTable;
import sadvise.sync.HostServices;
import sadvise.system.Deadline;

/** The cluster as a site describes it in a file, or else as Slurm does, cached in memory and in the store. */
public final class ClusterCache {
    private static final Duration LIFE = Duration.ofMinutes(5);

    /** A stored copy this young is used at once by a host that has just started, while Slurm is asked again. */
    private static final Duration STORED_LIFE = Duration.ofDays(1);

    private static final Duration FIRST_ANSWER = Duration.ofMillis(700);
    private static final Duration STORE_WAIT = Duration.ofMillis(500);
    private static final String NAME = "cluster";
    private static final String SEPARATOR = "\f";

    private final HostServices services;
    private final KeyValueTable texts;
    private @Nullable RefreshingValue<Cluster> current;
    private @Nullable CompletableFuture<Cluster> stopgap;
    private @Nullable SiteConfig readUnder;

    public ClusterCache(HostServices services) {
        this.services = services;
        this.texts = new KeyValueTable(services.source());
    }

    public synchronized CompletableFuture<Cluster> get(SiteConfig site) {
        Path file = site.cluster();
        boolean changed =
                readUnder == null || ((file != null || readUnder.cluster() != null) && !site.equals(readUnder));
        readUnder = site;
        if (current == null || changed) {
            stopgap = file == null ? stored(STORED_LIFE) : null;
            CompletableFuture<Duration> pause = pauseFor(services.singleSubmission() ? null : stopgap);
            current = new RefreshingValue<>(
                    LIFE,
                    () -> pause.thenCompose(wait -> services.background()
                            .after(
                                    wait,
                                    "reading the cluster",
                                    () -> file == null
                                            ? discover()
                                            : ClusterFiles.read(List.of(file), null)
                                                    .cluster())));
        }
        CompletableFuture<Cluster> asked = current.get();
        if (stopgap == null || (asked.isDone() && !asked.isCompletedExceptionally())) {
            return asked;
        }
        // Whichever comes first with a value; a failure only when both have failed.
        CompletableFuture<Cluster> kept = stopgap;
        return asked.exceptionallyCompose(failure -> kept)
                .applyToEither(kept.exceptionallyCompose(none -> asked), cluster -> cluster);
    }

    /** With a copy to go on, Slurm is asked only once the first answer is out, as its four commands would slow that. */
    private static CompletableFuture<Duration> pauseFor(@Nullable CompletableFuture<Cluster> copy) {
        return copy == null
                ? CompletableFuture.completedFuture(Duration.ZERO)
                : copy.handle((kept, none) -> kept == null ? Duration.ZERO : FIRST_ANSWER)
                        .completeOnTimeout(Duration.ZERO, STORE_WAIT.toMillis(), TimeUnit.MILLISECONDS);
    }

    private Cluster discover() throws InputException {
        Optional<Cluster> recent =
                services.singleSubmission() ? Deadline.after(STORE_WAIT).await(stored(LIFE)) : Optional.empty();
        if (recent.isPresent()) {
            return recent.get();
        }
        ClusterSnapshot now = ClusterSnapshot.fetch(services.slurm());
        services.store()
                .write(texts.put(
                        NAME,
                        services.clock().instant(),
                        String.join(SEPARATOR, now.config(), now.nodes(), now.partitions(), now.qos())));
        return now.toCluster();
    }

    /** Fails when there is no copy this young. */
    private CompletableFuture<Cluster> stored(Duration life) {
        return services.store()
                .read(texts.get(NAME))
                .thenApply(kept -> kept.filter(text ->
                                text.at().isAfter(services.clock().instant().minus(life)))
                        .map(text -> text.body().split(SEPARATOR, -1))
                        .map(parts -> new ClusterSnapshot(parts[0], parts[1], parts[2], parts[3]))
                        .orElseThrow())
                .thenCompose(
                        snapshot -> services.background().start("reading the stored cluster", snapshot::toCluster));
    }
}
