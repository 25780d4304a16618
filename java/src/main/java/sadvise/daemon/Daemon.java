package sadvise.daemon;

import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import sadvise.audit.LimitCheck;
import sadvise.bridge.HostOptions;
import sadvise.bridge.HostReply;
import sadvise.bridge.HostRequest;
import sadvise.bridge.Responder;
import sadvise.config.GuardConfig;
import sadvise.config.SiteConfig;
import sadvise.config.StoreConfig;
import sadvise.config.UserPaths;
import sadvise.context.ClusterCache;
import sadvise.context.SiteConfigWatcher;
import sadvise.engine.FailureSummary;
import sadvise.estimate.waits.WaitFigures;
import sadvise.guard.Guard;
import sadvise.history.SubmissionRecord;
import sadvise.hook.LimitsFirstHandler;
import sadvise.hook.QueuedJobLimits;
import sadvise.hook.SubmissionLoader;
import sadvise.hook.UserSessions;
import sadvise.job.Digest;
import sadvise.job.InputException;
import sadvise.metrics.SiteMetrics;
import sadvise.notify.MessageRenderer;
import sadvise.query.AuditStatus;
import sadvise.query.HostStatus;
import sadvise.query.MailStatus;
import sadvise.query.QueryContext;
import sadvise.query.QueryJson;
import sadvise.query.RunningGuard;
import sadvise.query.RunningHost;
import sadvise.query.RunningMail;
import sadvise.query.WatchStatus;
import sadvise.scheduler.slurm.Associations;
import sadvise.scheduler.slurm.SlurmCommands;
import sadvise.scheduler.slurm.control.SlurmController;
import sadvise.store.Store;
import sadvise.store.sql.SqliteFile;
import sadvise.sync.AuditJournal;
import sadvise.sync.EarlySacctRead;
import sadvise.sync.HistorySync;
import sadvise.sync.HostCounters;
import sadvise.sync.HostServices;
import sadvise.sync.SiteSync;
import sadvise.sync.SiteWaits;
import sadvise.system.BackgroundTasks;
import sadvise.system.Deadline;
import sadvise.system.HostName;
import sadvise.system.NameService;
import sadvise.system.UnixUser;
import sadvise.watch.Watch;

/** The host's Java side: a site's service for all users, or one user's own, which enforces nothing. */
public final class Daemon implements Responder, RunningHost {
    private static final Duration QUERY_WAIT = Duration.ofSeconds(20);

    private final boolean forSite;
    private final HostServices services;
    private final SiteConfigWatcher sites;
    private final UserSessions sessions;
    private final LimitsFirstHandler handler;
    private final AuditJournal journal;
    private final LimitCheck limitCheck;
    private final Guard guard;
    private final Watch watch;
    private final MailSwitch mail;
    private final SiteWaits waits;
    private final Instant started;
    private final MaintenanceTasks maintenance;

    /** A long-lived service, whose maintenance tasks have started. */
    public static Daemon start(
            HostOptions options,
            Map<String, String> environment,
            Clock clock,
            MessageRenderer renderer,
            Consumer<String> log) {
        Daemon service = new Daemon(options, environment, clock, renderer, log, false);
        if (service.forSite) {
            service.maintenance.startForSite(service.sessions, service.journal, service.limitCheck, service.guard);
            service.watch.start();
            service.maintenance.startMail(service.mail);
            service.services
                    .background()
                    .repeat(SiteWaits.INTERVAL, SiteWaits.INTERVAL, "working out waits", service.waits::refreshIfDue);
        } else {
            service.maintenance.startForOneUser(service);
        }
        return service;
    }

    /** A user's own service inside the command line, for where there is no plugin. */
    public static Daemon forOneSubmission(
            Path siteConfig, Map<String, String> environment, Clock clock, MessageRenderer renderer) {
        return new Daemon(new HostOptions(false, siteConfig), environment, clock, renderer, unwanted -> {}, true);
    }

    private Daemon(
            HostOptions options,
            Map<String, String> environment,
            Clock clock,
            MessageRenderer renderer,
            Consumer<String> log,
            boolean singleSubmission) {
        forSite = options.service();
        started = clock.instant();
        StoreConfig config =
                forSite ? SiteConfig.loadLocations(options.siteConfig()).store() : null;
        Path directory = config != null ? config.directory() : new UserPaths(environment).state();
        HostCounters counters = new HostCounters();
        // The login nodes of a site are one cluster, wherever each keeps its slurm.conf.
        services = new HostServices(
                new SlurmCommands(environment).observed(counters::recordCommand),
                new Store(config != null ? config.database() : new SqliteFile(directory), clock, log),
                forSite ? "" : HistorySync.sourceOf(environment),
                new BackgroundTasks(log),
                clock,
                log,
                counters,
                singleSubmission);
        EarlySacctRead headStart = forSite || singleSubmission
                ? EarlySacctRead.NONE
                : EarlySacctRead.begin(directory, System.getProperty("user.name"), services);
        services.store().openSoon();
        sites = new SiteConfigWatcher(options.siteConfig(), services);
        ClusterCache clusters = new ClusterCache(services);
        sessions = new UserSessions(services, sites::current, clusters, headStart, UserSessions.MAX_RUNS);
        journal = new AuditJournal(directory, services);
        limitCheck = new LimitCheck(services, sites, clusters, journal);
        // Tells this service from the others that share its store.
        String serviceName = forSite ? Digest.of(HostName.read() + directory) : "";
        guard = new Guard(
                services,
                new SlurmController(services.slurm()),
                () -> forSite ? sites.current().guard() : GuardConfig.OFF,
                new QueuedJobLimits(services, sites, clusters, sessions),
                serviceName);
        waits = new SiteWaits(services);
        maintenance = new MaintenanceTasks(services, sites, clusters, renderer);
        // A store of its own needs no name for the node, which may then be renamed while mail waits.
        String node = config != null && config.isShared() ? serviceName : "";
        mail = new MailSwitch(services, sites, maintenance::cluster, renderer, node);
        watch = new Watch(services, sites, clusters, mail::status, serviceName);
        handler = new LimitsFirstHandler(
                new SubmissionLoader(services, sites, clusters, sessions, journal, guard, waits, forSite),
                watch.unshown(),
                renderer);
    }

    @Override
    public HostReply answer(long uid, HostRequest call) {
        try {
            if (call instanceof HostRequest.Submit submit) {
                long start = System.nanoTime();
                HostReply reply = handler.answer(uid, submit);
                services.counters().recordReply(reply, Duration.ofNanos(System.nanoTime() - start), submit.timeout());
                return reply;
            }
            if (call instanceof HostRequest.Query query) {
                return new HostReply.Answer(Deadline.after(QUERY_WAIT)
                        .await(sessions.account(uid))
                        .map(known -> QueryJson.answer(query.text(), queryContext(uid, known)))
                        .orElseGet(() -> QueryJson.error("the service cannot look up uid " + uid)));
            }
            handler.recordOutcome(uid, (HostRequest.Outcome) call);
            return new HostReply.Answer("");
        } catch (RuntimeException | StackOverflowError e) {
            services.counters().faults.increment();
            services.log().accept("a call failed: " + FailureSummary.describe(e));
            return call instanceof HostRequest.Submit
                    ? HostReply.Verdict.SILENT
                    : new HostReply.Answer(QueryJson.error("the service failed; its log says where"));
        }
    }

    @Override
    public void close() {
        guard.stop();
        services.background().close();
        maintenance.saveStatus();
        services.store().close();
    }

    private QueryContext queryContext(long uid, UnixUser account) {
        SiteConfig site = sites.current();
        boolean admin = forSite && (uid == 0 || isAdmin(account));
        return new QueryContext(
                account.name(), admin, services.store(), services.source(), site, services.clock(), this);
    }

    @Override
    public HostStatus status() {
        HostCounters counters = services.counters();
        Store store = services.store();
        sites.current();
        // A site's accounting may have been read by another login node.
        Instant synced = forSite
                ? SiteSync.syncedThrough(services, Duration.ofSeconds(1))
                        .flatMap(time -> time)
                        .orElse(null)
                : counters.synced.get();
        return new HostStatus(
                Objects.requireNonNullElse(Daemon.class.getPackage().getImplementationVersion(), "(unpackaged)"),
                forSite,
                started,
                services.clock().instant(),
                synced,
                counters.jobsHidden.get(),
                store.describe(),
                store.checkUnresponsive() ? "no answer for " + store.busyFor().toSeconds() + " s" : store.problem(),
                store.pendingWrites(),
                sites.problems(),
                guard.status(),
                forSite ? watch.status() : WatchStatus.OFF,
                new AuditStatus(counters.unenforced.sum(), limitCheck.problem(), journal.storeLostAt()),
                sessions.historyCaches().size(),
                counters.submissions.sum(),
                counters.advised.sum(),
                counters.changed.sum(),
                counters.refused.sum(),
                counters.late.sum(),
                counters.faults.sum(),
                counters.sacctCalls.sum(),
                counters.latency(),
                counters.latencySum(),
                counters.findings(),
                forSite ? mail.status() : MailStatus.OFF,
                forSite ? new SiteMetrics(services).figures(sites.current().policy()) : null);
    }

    @Override
    public void forget(String user) {
        sessions.forget(user);
    }

    @Override
    public void addToHistory(SubmissionRecord record) {
        sessions.historyCaches().stream()
                .filter(history -> history.user().equals(record.user()))
                .forEach(history -> history.addStored(record));
    }

    @Override
    public RunningGuard guard() {
        return guard;
    }

    @Override
    public RunningMail mail() {
        return mail;
    }

    @Override
    public WaitFigures waits() {
        return waits.current();
    }

    @Override
    public void checkLimits() throws InputException {
        limitCheck.run();
    }

    @Override
    public void backUpOverrides() {
        Deadline.after(QUERY_WAIT).await(services.background().start("copying the overrides", () -> {
            journal.backUpOverrides();
            return true;
        }));
    }

    @Override
    public boolean isAdmin(String user) {
        try {
            return user.equals("root") || isAdmin(NameService.user(user));
        } catch (InputException noAccount) {
            return isAdmin(new UnixUser(user, Set.of()));
        }
    }

    private boolean isAdmin(UnixUser account) {
        return account.name().equals(System.getProperty("user.name"))
                || sites.current().isAdmin(Associations.NONE.toUser(account.name(), account.groups()));
    }
}
