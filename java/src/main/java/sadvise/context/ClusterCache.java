package sadvise.context;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import sadvise.cluster.Cluster;
import sadvise.config.SiteConfig;
import sadvise.job.InputException;
import sadvise.scheduler.slurm.ClusterSnapshot;
import sadvise.scheduler.slurm.discovery.SoftTimeLimit;
import sadvise.store.KeyValueTable;
import sadvise.sync.HostServices;
import sadvise.system.BackgroundTasks;
import sadvise.system.Deadline;
import sadvise.system.RefreshingCache;

/** The cluster as a site describes it in a file, or else as Slurm does, cached in memory and in the store. */
public final class ClusterCache {
    private static final Duration REFRESH_AFTER = Duration.ofMinutes(5);

    /** A stored copy this young is used at once by a host that has just started, while Slurm is asked again. */
    private static final Duration MAX_STORED_AGE = Duration.ofDays(1);

    /** Without the soft limit a planned time could kill a job, so an older answer about it is never used. */
    private static final Duration SOFT_LIMIT_AGE = Duration.ofSeconds(10);

    private static final Duration FIRST_ANSWER = Duration.ofMillis(700);
    private static final Duration STORE_WAIT = Duration.ofMillis(500);
    private static final String NAME = "cluster";
    private static final String SEPARATOR = "\f";

    private final HostServices services;
    private final KeyValueTable texts;
    private final RefreshingCache<SiteConfig, Cluster> fromFile;
    private final RefreshingCache<String, Cluster> fromSlurm;
    private @Nullable CompletableFuture<Cluster> storedCopy;
    private CompletableFuture<Boolean> softLimit = CompletableFuture.completedFuture(false);
    private Instant softLimitAsked = Instant.EPOCH;

    public ClusterCache(HostServices services) {
        this.services = services;
        this.texts = new KeyValueTable(services.source());
        BackgroundTasks background = services.background();
        this.fromFile = new RefreshingCache<>(
                REFRESH_AFTER,
                System::nanoTime,
                site -> background.start(
                        "reading the cluster",
                        () -> ClusterFiles.read(List.of(Objects.requireNonNull(site.cluster())), null)
                                .cluster()));
        this.fromSlurm = new RefreshingCache<>(
                REFRESH_AFTER,
                System::nanoTime,
                source -> discoveryDelay()
                        .thenCompose(delay -> background.after(delay, "reading the cluster", this::discover)));
    }

    public CompletableFuture<Cluster> get(SiteConfig site) {
        if (site.cluster() != null) {
            return fromFile.get(site);
        }
        CompletableFuture<Cluster> copy = storedCopy();
        CompletableFuture<Cluster> live = fromSlurm.get(services.source());
        // Whichever comes first with a value; a failure only when both have failed.
        return live.isDone() && !live.isCompletedExceptionally()
                ? live
                : live.exceptionallyCompose(failure -> copy)
                        .applyToEither(copy.exceptionallyCompose(none -> live), cluster -> cluster);
    }

    /** Whether the controller treats {@code --time-min} as a soft limit now, whatever a file or a stored copy says. */
    public synchronized CompletableFuture<Boolean> hasSoftTimeLimit() {
        Instant now = services.clock().instant();
        if (softLimit.isDone() && Duration.between(softLimitAsked, now).abs().compareTo(SOFT_LIMIT_AGE) > 0) {
            softLimitAsked = now;
            softLimit = services.background()
                    .start(
                            "reading Slurm's configuration",
                            () -> SoftTimeLimit.fetch(services.slurm()).isOn());
        }
        return softLimit;
    }

    private synchronized CompletableFuture<Cluster> storedCopy() {
        storedCopy = storedCopy != null ? storedCopy : stored(MAX_STORED_AGE);
        return storedCopy;
    }

    /** With a stored copy, Slurm is queried only after the first reply, which its four commands would slow down. */
    private CompletableFuture<Duration> discoveryDelay() {
        return services.singleSubmission()
                ? CompletableFuture.completedFuture(Duration.ZERO)
                : storedCopy()
                        .handle((copy, none) -> copy == null ? Duration.ZERO : FIRST_ANSWER)
                        .completeOnTimeout(Duration.ZERO, STORE_WAIT.toMillis(), TimeUnit.MILLISECONDS);
    }

    private Cluster discover() throws InputException {
        Optional<Cluster> recent = services.singleSubmission()
                ? Deadline.after(STORE_WAIT).await(stored(REFRESH_AFTER))
                : Optional.empty();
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
    private CompletableFuture<Cluster> stored(Duration maxAge) {
        return services.store()
                .read(texts.get(NAME))
                .thenApply(value -> value.filter(text ->
                                text.at().isAfter(services.clock().instant().minus(maxAge)))
                        .map(text -> text.body().split(SEPARATOR, -1))
                        .map(parts -> new ClusterSnapshot(parts[0], parts[1], parts[2], parts[3]))
                        .orElseThrow())
                .thenCompose(
                        snapshot -> services.background().start("reading the stored cluster", snapshot::toCluster));
    }
}
