package sadvise.hook;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import sadvise.cluster.AccountingConfig;
import sadvise.cluster.Cluster;
import sadvise.config.SiteConfig;
import sadvise.context.ClusterCache;
import sadvise.scheduler.slurm.Associations;
import sadvise.sync.EarlySacctRead;
import sadvise.sync.HostServices;
import sadvise.sync.RateLimiter;
import sadvise.sync.UserHistoryCache;
import sadvise.sync.UserSync;
import sadvise.system.Deadline;
import sadvise.system.NameService;
import sadvise.system.RefreshingCache;
import sadvise.system.UnixUser;

/** The users who have called lately. The longest idle are dropped, so that memory does not grow with the site. */
public final class UserSessions {
    private static final int MAX_USERS = 1_000;

    /** Each takes about 0.9 KB. The service's heap, set in jvm.c, is over twice that, for histories being loaded. */
    public static final int MAX_RUNS = 250_000;

    private static final Duration GROUPS_REFRESH = Duration.ofMinutes(1);
    private static final Duration ASSOCIATIONS_REFRESH = Duration.ofMinutes(10);
    private static final Duration IDLE_AFTER = Duration.ofMinutes(5);

    private final HostServices services;
    private final Supplier<SiteConfig> site;
    private final ClusterCache clusters;
    private final EarlySacctRead earlyRead;
    private final int maxRuns;
    private final RateLimiter sacct = new RateLimiter(20, Duration.ofSeconds(1), System::nanoTime);
    private final RefreshingCache<Long, UnixUser> accounts;
    private final RefreshingCache<String, Associations> associations;

    /** In order of last use. */
    private final Map<String, UserSession> sessions = new LinkedHashMap<>(16, 0.75f, true);

    public UserSessions(
            HostServices services,
            Supplier<SiteConfig> site,
            ClusterCache clusters,
            EarlySacctRead earlyRead,
            int maxRuns) {
        this.earlyRead = earlyRead;
        this.maxRuns = maxRuns;
        this.services = services;
        this.site = site;
        this.clusters = clusters;
        this.accounts = new RefreshingCache<>(
                GROUPS_REFRESH,
                System::nanoTime,
                uid -> services.background().start("looking up a user", () -> NameService.user(uid.toString())));
        this.associations = new RefreshingCache<>(
                ASSOCIATIONS_REFRESH,
                System::nanoTime,
                name -> services.background()
                        .start("reading a user's accounts", () -> Associations.fetch(services.slurm(), name)));
    }

    public CompletableFuture<UnixUser> account(long uid) {
        return accounts.get(uid);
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

    /** A user's session. Creating one starts the first read of their history. */
    public synchronized UserSession of(String name) {
        UserSession session = sessions.get(name);
        if (session == null) {
            UserHistoryCache history =
                    new UserHistoryCache(name, services, this::accounting, this::loadLimit, this::trim);
            session = new UserSession(
                    history, new UserSync(history, services, site, sacct, earlyRead, System::nanoTime), associations);
            sessions.put(name, session);
        }
        session.lastUsed = services.clock().instant();
        return session;
    }

    /**
     * How many runs and submissions the next history may load. The room that active users leave is shared between the
     * histories that are waiting to load, with one share spare, so that users who call together do not evict each other.
     */
    private synchronized int loadLimit() {
        int room = maxRuns;
        int shares = 1;
        for (UserSession session : sessions.values()) {
            room -= isIdle(session) ? 0 : session.historyCache().size();
            shares += session.historyCache().isWaitingForStore() ? 1 : 0;
        }
        return Math.max(room / shares, maxRuns / 100);
    }

    private boolean isIdle(UserSession session) {
        return session.lastUsed.isBefore(services.clock().instant().minus(IDLE_AFTER));
    }

    /** Drops the longest idle until the rest fit. One who is dropped is loaded again with only their newest runs. */
    public synchronized void trim() {
        // There may be room for the rest of a history when its user is back.
        sessions.values().removeIf(session -> session.historyCache().isTruncated() && isIdle(session));
        int held = sessions.values().stream()
                .mapToInt(each -> each.historyCache().size())
                .sum();
        for (var idle = sessions.values().iterator();
                idle.hasNext() && (held > maxRuns || sessions.size() > MAX_USERS);
                idle.remove()) {
            held -= idle.next().historyCache().size();
        }
    }

    /** As {@link #of}, created again if the cluster's accounting has turned out otherwise than it assumed. */
    synchronized UserSession of(String name, Cluster cluster) {
        if (!cluster.name().isEmpty() && of(name).historyCache().isOutdatedBy(cluster.accounting())) {
            sessions.remove(name);
        }
        return of(name);
    }

    public synchronized List<UserHistoryCache> historyCaches() {
        return sessions.values().stream().map(UserSession::historyCache).toList();
    }

    /** A user's history, which is loaded if it is not in memory. */
    public UserHistoryCache historyOf(String name) {
        return of(name).historyCache();
    }

    public synchronized void forget(String name) {
        sessions.remove(name);
    }

    /** Whether everyone's accounting is being read in the background. */
    boolean siteSyncIsActive() {
        return services.counters().siteSyncActive.get();
    }

    private AccountingConfig accounting() {
        return Deadline.after(Duration.ofSeconds(10))
                .await(clusters.get(site.get()))
                .orElse(Cluster.UNKNOWN)
                .accounting();
    }
}
