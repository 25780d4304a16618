package sadvise.service;

import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import sadvise.advice.Faults;
import sadvise.bridge.Call;
import sadvise.bridge.HostOptions;
import sadvise.bridge.Reply;
import sadvise.bridge.Responder;
import sadvise.config.Places;
import sadvise.config.SiteConfig;
import sadvise.config.StoreConfig;
import sadvise.query.QueryJson;
import sadvise.query.Running;
import sadvise.query.Status;
import sadvise.query.Visit;
import sadvise.slurm.Associations;
import sadvise.slurm.Slurm;
import sadvise.store.SqliteFile;
import sadvise.store.Store;

/** The host's Java side: a site's service for all users, or one user's own, which enforces nothing. */
public final class Service implements Responder, Running {
    private static final Duration QUERY_WAIT = Duration.ofSeconds(20);

    private final boolean forSite;
    private final Surroundings around;
    private final SiteWatch sites;
    private final Clients clients;
    private final Desk desk;
    private final Journal journal;
    private final Instant started;
    private final Upkeep upkeep;

    /** A long-lived service, which has begun what it does unasked. */
    public static Service start(
            HostOptions options, Map<String, String> environment, Clock clock, Consumer<String> log) {
        Service service = new Service(options, environment, clock, log, false);
        if (service.forSite) {
            service.upkeep.startForSite(service.clients, service.journal);
        } else {
            service.upkeep.startForOneUser(service);
        }
        return service;
    }

    /** A user's own service inside the command line, for where there is no plugin. */
    public static Service forOneSubmission(Path siteConfig, Map<String, String> environment, Clock clock) {
        return new Service(new HostOptions(false, siteConfig), environment, clock, unwanted -> {}, true);
    }

    private Service(
            HostOptions options, Map<String, String> environment, Clock clock, Consumer<String> log, boolean brief) {
        forSite = options.service();
        started = clock.instant();
        StoreConfig config =
                forSite ? SiteConfig.whereabouts(options.siteConfig()).store() : null;
        Path directory = config != null ? config.directory() : new Places(environment).state();
        Meter meter = new Meter();
        // The login nodes of a site are one cluster, wherever each keeps its slurm.conf.
        around = new Surroundings(
                new Slurm(environment).observed(meter::ran),
                new Store(config != null ? config.database() : new SqliteFile(directory), clock, log),
                forSite ? "" : HistorySync.sourceOf(environment),
                new Background(log),
                clock,
                log,
                meter,
                brief);
        HeadStart headStart =
                forSite || brief ? HeadStart.NONE : HeadStart.begin(directory, System.getProperty("user.name"), around);
        around.store().openSoon();
        sites = new SiteWatch(options.siteConfig(), around);
        ClusterSource clusters = new ClusterSource(around);
        clients = new Clients(around, sites::current, clusters, headStart, Clients.MOST_RUNS);
        journal = new Journal(directory, around);
        desk = new Desk(around, sites, clusters, clients, journal, forSite);
        upkeep = new Upkeep(around, sites, clusters);
    }

    @Override
    public Reply answer(long uid, Call call) {
        try {
            if (call instanceof Call.Submit submit) {
                long start = System.nanoTime();
                Reply reply = desk.answer(uid, submit);
                around.meter().answered(reply, Duration.ofNanos(System.nanoTime() - start), submit.patience());
                return reply;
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
            around.meter().faults.increment();
            around.log().accept("a call failed: " + Faults.describe(e));
            return call instanceof Call.Submit
                    ? Reply.Verdict.SILENT
                    : new Reply.Answer(QueryJson.refusal("the service failed; its log says where"));
        }
    }

    @Override
    public void close() {
        around.background().close();
        upkeep.saveStatus();
        around.store().close();
    }

    private Visit visit(long uid, UnixUser account) {
        SiteConfig site = sites.current();
        boolean admin = forSite
                && (uid == 0
                        || account.name().equals(System.getProperty("user.name"))
                        || site.isAdmin(Associations.NONE.toUser(account.name(), account.groups())));
        return new Visit(account.name(), admin, around.store(), around.source(), site, around.clock(), this);
    }

    @Override
    public Status status() {
        Meter meter = around.meter();
        Store store = around.store();
        sites.current();
        // A site's accounting may have been read by another login node.
        Instant synced = forSite
                ? SiteSync.mark(around, Duration.ofSeconds(1))
                        .flatMap(time -> time)
                        .orElse(null)
                : meter.synced.get();
        return new Status(
                Objects.requireNonNullElse(Service.class.getPackage().getImplementationVersion(), "(unpackaged)"),
                forSite,
                started,
                around.clock().instant(),
                synced,
                meter.jobsHidden.get(),
                store.describe(),
                store.checkSilence() ? "no answer for " + store.busyFor().toSeconds() + " s" : store.problem(),
                store.unwritten(),
                sites.problems(),
                clients.dossiers().size(),
                meter.submissions.sum(),
                meter.advised.sum(),
                meter.changed.sum(),
                meter.refused.sum(),
                meter.late.sum(),
                meter.faults.sum(),
                meter.sacctCalls.sum(),
                meter.latency(),
                meter.latencySum());
    }

    @Override
    public void forget(String user) {
        clients.forget(user);
    }
}
