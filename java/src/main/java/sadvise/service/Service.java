package sadvise.service;

import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import sadvise.advice.Faults;
import sadvise.bridge.Call;
import sadvise.bridge.HostOptions;
import sadvise.bridge.Reply;
import sadvise.bridge.Responder;
import sadvise.cluster.Cluster;
import sadvise.config.Places;
import sadvise.config.SiteConfig;
import sadvise.job.InputException;
import sadvise.query.QueryJson;
import sadvise.query.Visit;
import sadvise.slurm.Associations;
import sadvise.slurm.Slurm;
import sadvise.store.Retention;
import sadvise.store.Runs;
import sadvise.store.Store;

/** The host's Java side: a site's service for all users, or one user's own, which enforces nothing. */
public final class Service implements Responder {
    private static final Duration SITE_SYNC_PAUSE = Duration.ofMinutes(1);
    private static final Duration QUERY_WAIT = Duration.ofSeconds(20);

    private final boolean forSite;
    private final Surroundings around;
    private final SiteWatch sites;
    private final ClusterSource clusters;
    private final Clients clients;
    private final Desk desk;
    private @Nullable Instant siteReadThrough;

    public Service(HostOptions options, Map<String, String> environment, Clock clock, Consumer<String> log) {
        this(options, environment, clock, log, false);
    }

    /** A user's own service inside the command line, for where there is no plugin. */
    public static Service forOneSubmission(Path siteConfig, Map<String, String> environment, Clock clock) {
        return new Service(new HostOptions(false, siteConfig), environment, clock, unwanted -> {}, true);
    }

    private Service(
            HostOptions options, Map<String, String> environment, Clock clock, Consumer<String> log, boolean brief) {
        forSite = options.service();
        Path directory = forSite
                ? SiteConfig.whereabouts(options.siteConfig()).store().directory()
                : new Places(environment).state();
        // The login nodes of a site are one cluster, wherever each keeps its slurm.conf.
        around = new Surroundings(
                new Slurm(environment),
                new Store(directory, clock, log),
                forSite ? "" : HistorySync.sourceOf(environment),
                new Background(log),
                clock,
                log,
                brief);
        sites = new SiteWatch(options.siteConfig(), around);
        clusters = new ClusterSource(around);
        clients = new Clients(around, sites::current, clusters);
        desk = new Desk(around, sites, clusters, clients, forSite);
    }

    /** Starts what a long-lived host does unasked: reading the cluster and the site's accounting, and expiring records. */
    void startUpkeep() {
        around.background()
                .repeat(
                        Duration.ZERO,
                        Duration.ofMinutes(forSite ? 5 : 60),
                        "refreshing the cluster",
                        () -> clusters.get(sites.current()).isDone());
        around.background().repeat(Duration.ofMinutes(1), Duration.ofDays(1), "expiring records", () -> {
            around.store()
                    .write(Retention.expire(
                            around.clock().instant(), sites.current().store().retention()));
            return true;
        });
        if (forSite) {
            around.background().repeat(Duration.ZERO, SITE_SYNC_PAUSE, "reading the site's accounting", this::readSite);
        }
    }

    @Override
    public Reply answer(long uid, Call call) {
        try {
            if (call instanceof Call.Submit submit) {
                return desk.answer(uid, submit);
            }
            Optional<UnixUser> account = Deadline.after(QUERY_WAIT).await(clients.account(uid));
            if (call instanceof Call.Query query) {
                return new Reply.Answer(account.map(known -> QueryJson.answer(query.text(), visit(uid, known)))
                        .orElseGet(() -> QueryJson.refusal("the service cannot look up uid " + uid)));
            }
            account.ifPresent(known -> clients.of(known.name())
                    .settle((Call.Outcome) call, around.clock().instant()));
            return new Reply.Answer("");
        } catch (RuntimeException | StackOverflowError e) {
            around.log().accept("a call failed: " + Faults.describe(e));
            return call instanceof Call.Submit
                    ? Reply.Verdict.SILENT
                    : new Reply.Answer(QueryJson.refusal("the service failed; its log says where"));
        }
    }

    @Override
    public void close() {
        around.background().close();
        around.store().close();
    }

    private Visit visit(long uid, UnixUser account) {
        SiteConfig site = sites.current();
        boolean admin = forSite
                && (uid == 0
                        || account.name().equals(System.getProperty("user.name"))
                        || site.isAdmin(Associations.NONE.toUser(account.name(), account.groups())));
        return new Visit(account.name(), admin, around.store(), around.source(), site, around.clock());
    }

    private boolean readSite() throws InputException {
        SiteConfig site = sites.current();
        if (!Deadline.after(QUERY_WAIT)
                .await(clusters.get(site))
                .orElse(Cluster.UNKNOWN)
                .accounting()
                .stored()) {
            return false;
        }
        Instant through = siteReadThrough != null
                ? siteReadThrough
                : Deadline.after(QUERY_WAIT)
                        .await(around.store().read(new Runs(around.source()).readThrough("")))
                        .flatMap(time -> time)
                        .orElse(null);
        siteReadThrough = around.sync().read("", through, site.historyWindow(), clients::add);
        return true;
    }
}
