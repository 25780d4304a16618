package sadvise.daemon;

import java.time.Duration;
import org.jspecify.annotations.Nullable;
import sadvise.audit.LimitCheck;
import sadvise.cluster.Cluster;
import sadvise.context.ClusterCache;
import sadvise.context.SiteConfigWatcher;
import sadvise.guard.Guard;
import sadvise.hook.UserSessions;
import sadvise.metrics.SiteMetrics;
import sadvise.notify.MessageRenderer;
import sadvise.query.HostQueries;
import sadvise.query.HostStatus;
import sadvise.query.QueryJson;
import sadvise.query.RunningHost;
import sadvise.store.KeyValueTable;
import sadvise.store.Retention;
import sadvise.sync.AuditJournal;
import sadvise.sync.HostCounters;
import sadvise.sync.HostServices;
import sadvise.sync.SiteSync;
import sadvise.system.BackgroundTasks;
import sadvise.system.Deadline;

/** What a long-lived host does in the background: it reads the cluster and accounting, expires records, and warms up. */
final class MaintenanceTasks {
    private static final Duration SAVE_PAUSE = Duration.ofSeconds(3);
    private static final Duration SPOOL_PAUSE = Duration.ofSeconds(5);
    private static final Duration WATCH_PAUSE = Duration.ofSeconds(2);
    private static final Duration CLUSTER_WAIT = Duration.ofSeconds(20);

    private final HostServices services;
    private final BackgroundTasks background;
    private final SiteConfigWatcher sites;
    private final ClusterCache clusters;
    private final MessageRenderer renderer;
    private volatile @Nullable RunningHost personal;
    private volatile long savedCounts;

    MaintenanceTasks(HostServices services, SiteConfigWatcher sites, ClusterCache clusters, MessageRenderer renderer) {
        this.renderer = renderer;
        this.services = services;
        this.background = services.background();
        this.sites = sites;
        this.clusters = clusters;
    }

    void startForSite(UserSessions sessions, AuditJournal journal, LimitCheck limitCheck, Guard guard) {
        limitCheck.start();
        start(Duration.ofMinutes(5));
        SiteSync sync = new SiteSync(services, sessions::historyCaches, sessions::historyOf);
        background.repeat(Duration.ZERO, SiteSync.INTERVAL, "reading the site's accounting", () -> {
            if (cluster().accounting().stored()) {
                sync.runOnce(sites.current());
            }
        });
        background.repeat(SiteSync.INTERVAL, SiteSync.INTERVAL, "dropping idle users", sessions::trim);
        background.repeat(WATCH_PAUSE, WATCH_PAUSE, "watching the store", services.store()::checkUnresponsive);
        background.repeat(Duration.ZERO, SPOOL_PAUSE, "storing spooled audit entries", journal::replay);
        background.repeat(Duration.ZERO, SPOOL_PAUSE, "copying the overrides", journal::backUpOverrides);
        background.repeat(
                LimitCheck.INTERVAL, LimitCheck.INTERVAL, "checking jobs against the limits", limitCheck::runIfDue);
        background.repeat(
                SiteMetrics.INTERVAL,
                SiteMetrics.INTERVAL,
                "adding up the week",
                () -> new SiteMetrics(services).refreshIfDue(cluster()));
        background.repeat(Duration.ZERO, Guard.INTERVAL, "guarding jobs", guard::runOnce);
        background.run(Duration.ZERO, "warming up", () -> {
            WarmUp.run(cluster(), services.clock().instant(), renderer, 20);
            services.log().accept("ready");
        });
    }

    void startMail(MailSwitch mail) {
        background.repeat(Duration.ZERO, MailSwitch.INTERVAL, "sending mail", mail::runOnce);
    }

    void startForOneUser(RunningHost host) {
        personal = host;
        start(Duration.ofHours(1));
        // After the first answer, and before a job can have died: its resubmission has little time to spare.
        background.run(Duration.ofSeconds(1), "warming up", () -> {
            WarmUp.run(cluster(), services.clock().instant(), renderer, 2);
            saveStatus();
        });
        background.repeat(SAVE_PAUSE, SAVE_PAUSE, "saving the status", this::saveStatus);
    }

    /** The command line does not talk to a personal host, so that leaves its figures in the store. */
    void saveStatus() {
        RunningHost host = personal;
        HostCounters counters = services.counters();
        long counts =
                counters.submissions.sum() + counters.late.sum() + counters.advised.sum() + counters.sacctCalls.sum();
        if (host != null && counts != savedCounts && services.store().problem().isEmpty()) {
            savedCounts = counts;
            HostStatus status = host.status();
            KeyValueTable values = new KeyValueTable(services.source());
            services.store().write(values.put(HostQueries.SAVED_STATUS, status.at(), QueryJson.toLine(status)));
        }
    }

    private void start(Duration clusterPause) {
        background.repeat(Duration.ZERO, clusterPause, "refreshing the cluster", this::cluster);
        background.repeat(Duration.ofMinutes(1), Duration.ofDays(1), "expiring records", () -> {
            Duration retention = sites.current().store().retention();
            services.store().write(Retention.expire(services.clock().instant(), retention));
        });
    }

    Cluster cluster() {
        return Deadline.after(CLUSTER_WAIT).await(clusters.get(sites.current())).orElse(Cluster.UNKNOWN);
    }
}
