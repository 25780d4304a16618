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
import sadvise.cluster.Cluster;
import sadvise.config.Places;
import sadvise.config.SiteConfig;
import sadvise.config.StoreConfig;
import sadvise.query.HostQuestions;
import sadvise.query.QueryJson;
import sadvise.query.Running;
import sadvise.query.Status;
import sadvise.query.Visit;
import sadvise.slurm.Associations;
import sadvise.slurm.Slurm;
import sadvise.store.Retention;
import sadvise.store.Runs;
import sadvise.store.SqliteFile;
import sadvise.store.Store;
import sadvise.store.Texts;

/** The host's Java side: a site's service for all users, or one user's own, which enforces nothing. */
public final class Service implements Responder, Running {
    private static final Duration SAVE_PAUSE = Duration.ofSeconds(3);
    private static final Duration QUERY_WAIT = Duration.ofSeconds(20);

    private final boolean forSite;
    private final Surroundings around;
    private final SiteWatch sites;
    private final ClusterSource clusters;
    private final Clients clients;
    private final Desk desk;
    private final Journal journal;
    private final Instant started;
    private boolean savesStatus;
    private volatile long savedAnswers;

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
        started = clock.instant();
        StoreConfig config =
                forSite ? SiteConfig.whereabouts(options.siteConfig()).store() : null;
        Path directory = config != null ? config.directory() : new Places(environment).state();
        // The login nodes of a site are one cluster, wherever each keeps its slurm.conf.
        around = new Surroundings(
                new Slurm(environment),
                new Store(config != null ? config.database() : new SqliteFile(directory), clock, log),
                forSite ? "" : HistorySync.sourceOf(environment),
                new Background(log),
                clock,
                log,
                new Meter(),
                brief);
        sites = new SiteWatch(options.siteConfig(), around);
        clusters = new ClusterSource(around);
        clients = new Clients(around, sites::current, clusters);
        journal = new Journal(directory, around);
        desk = new Desk(around, sites, clusters, clients, journal, forSite);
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
        if (!forSite) {
            savesStatus = true;
            // After the first answer, and before a job can have died: its resubmission has little time to spare.
            around.background()
                    .once(
                            around.background()
                                    .after(
                                            Duration.ofSeconds(1),
                                            "warming up",
                                            () -> WarmUp.run(cluster(), started, 2)),
                            "saving the status",
                            this::saveStatus);
            around.background().repeat(SAVE_PAUSE, SAVE_PAUSE, "saving the status", this::saveStatus);
            return;
        }
        SiteSync sync = new SiteSync(around, clients);
        around.background()
                .repeat(
                        Duration.ZERO,
                        SiteSync.ROUND,
                        "reading the site's accounting",
                        () -> cluster().accounting().stored() && sync.round(sites.current()));
        around.background().repeat(Duration.ZERO, Duration.ofSeconds(5), "playing the spool", journal::replay);
        around.background()
                .once(
                        around.background().start("warming up", () -> WarmUp.run(cluster(), started, 300)),
                        "logging",
                        () -> around.log().accept("ready"));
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
        if (savesStatus) {
            saveStatus();
        }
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
                ? Deadline.after(Duration.ofSeconds(1))
                        .await(store.read(new Runs(around.source()).readThrough("")))
                        .flatMap(time -> time)
                        .orElse(null)
                : meter.synced.get();
        return new Status(
                Objects.requireNonNullElse(Service.class.getPackage().getImplementationVersion(), "(unpackaged)"),
                forSite,
                started,
                around.clock().instant(),
                synced,
                store.describe(),
                store.problem(),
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

    /** The command line does not talk to a personal host, so that leaves its figures in the store. */
    private boolean saveStatus() {
        long answers =
                around.meter().submissions.sum() + around.meter().sacctCalls.sum();
        if (answers != savedAnswers && around.store().problem().isEmpty()) {
            savedAnswers = answers;
            around.store()
                    .write(new Texts(around.source())
                            .put(HostQuestions.SAVED_STATUS, around.clock().instant(), QueryJson.toLine(status())));
        }
        return true;
    }

    private Cluster cluster() {
        return Deadline.after(QUERY_WAIT).await(clusters.get(sites.current())).orElse(Cluster.UNKNOWN);
    }
}
