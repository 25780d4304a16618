package sadvise.hook;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import sadvise.cluster.AccountingConfig;
import sadvise.cluster.Cluster;
import sadvise.config.SiteConfig;
import sadvise.context.ClusterCache;
import sadvise.context.RefreshingValue;
import sadvise.history.Run;
import sadvise.sync.EarlySacctRead;
import sadvise.sync.HostServices;
import sadvise.sync.RateLimiter;
import sadvise.sync.UserHistoryCache;
import sadvise.system.Deadline;
import sadvise.system.NameService;
import sadvise.system.Recent;
import sadvise.system.UnixUser;

/** The users who have called lately. The longest idle are dropped, so that memory does not grow with the site. */
public final class UserSessions {
    private static final int MAX_USERS = 1_000;

    /** Each takes about 0.9 KB. The service's heap, set in advisor.c, is over twice that, for histories being loaded. */
    public static final int MAX_RUNS = 250_000;

    private static final Duration GROUPS_LIFE = Duration.ofMinutes(1);

    private final HostServices services;
    private final Supplier<SiteConfig> site;
    private final ClusterCache clusters;
    private final EarlySacctRead headStart;
    private final int mostRuns;
    private final RateLimiter sacct = new RateLimiter(20, Duration.ofSeconds(1), System::nanoTime);
    private final Map<Long, RefreshingValue<UnixUser>> accounts = new Recent<>(10 * MAX_USERS);
    private final Map<String, UserSession> sessions = new Recent<>(MAX_USERS);

    private volatile boolean siteSyncIsActive;

    public UserSessions(
            HostServices services,
            Supplier<SiteConfig> site,
            ClusterCache clusters,
            EarlySacctRead headStart,
            int mostRuns) {
        this.headStart = headStart;
        this.mostRuns = mostRuns;
        this.services = services;
        this.site = site;
        this.clusters = clusters;
    }

    public synchronized CompletableFuture<UnixUser> account(long uid) {
        return accounts.computeIfAbsent(
                        uid,
                        key -> new RefreshingValue<>(
                                GROUPS_LIFE,
                                () -> services.background()
                                        .start("looking up a user", () -> NameService.user(Long.toString(uid)))))
                .get();
    }

    /** Starts on a user's history while their groups are looked up, and the shim sizes their inputs. */
    @SuppressWarnings("FutureReturnValueIgnored") // The look-up logs its own failure.
    void prepare(long uid, boolean isHostsOwn) {
        CompletableFuture<UnixUser> account = account(uid);
        if (!account.isDone()) {
            (isHostsOwn
                            ? CompletableFuture.completedFuture(System.getProperty("user.name"))
                            : account.thenApply(UnixUser::name))
                    .thenAccept(this::of);
        }
    }

    /** The client of a name. Making one starts the first read of their history. */
    public synchronized UserSession of(String name) {
        UserSession client = sessions.get(name);
        if (client == null) {
            client = new UserSession(name, services, site, this::accounting, sacct, headStart, this::trim);
            sessions.put(name, client);
        }
        return client;
    }

    /** Drops the longest idle until the rest fit. One who is dropped is loaded again with only their newest runs. */
    public synchronized void trim() {
        int held = sessions.values().stream()
                .mapToInt(each -> each.historyCache().size())
                .sum();
        for (var idle = sessions.values().iterator(); held > mostRuns && idle.hasNext(); idle.remove()) {
            held -= idle.next().historyCache().size();
        }
    }

    /** As {@link #of}, made anew if the cluster's accounting has turned out otherwise than it assumed. */
    synchronized UserSession of(String name, Cluster cluster) {
        if (!cluster.name().isEmpty() && of(name).historyCache().isOutdatedBy(cluster.accounting())) {
            sessions.remove(name);
        }
        return of(name);
    }

    public synchronized List<UserHistoryCache> historyCaches() {
        return sessions.values().stream().map(UserSession::historyCache).toList();
    }

    public synchronized void forget(String name) {
        sessions.remove(name);
    }

    /** Whether everyone's accounting is being read in the background. */
    boolean siteSyncIsActive() {
        return siteSyncIsActive;
    }

    public void setSiteSyncActive(boolean value) {
        siteSyncIsActive = value;
    }

    /** Hands runs of the whole site to the users who are in memory. */
    public void add(List<Run> runs) {
        Map<String, UserSession> present;
        synchronized (this) {
            present = Map.copyOf(sessions);
        }
        runs.stream()
                .filter(run -> present.containsKey(run.user()))
                .collect(Collectors.groupingBy(Run::user))
                .forEach((user, own) ->
                        Objects.requireNonNull(present.get(user)).historyCache().add(own));
    }

    private AccountingConfig accounting() {
        return Deadline.after(Duration.ofSeconds(10))
                .await(clusters.get(site.get()))
                .orElse(Cluster.UNKNOWN)
                .accounting();
    }
}
