package sadvise.watch;

import java.nio.file.Path;
import java.time.Duration;
import java.util.function.Supplier;
import sadvise.cluster.Cluster;
import sadvise.config.WatchConfig;
import sadvise.context.ClusterCache;
import sadvise.context.SiteConfigWatcher;
import sadvise.query.MailStatus;
import sadvise.query.WatchStatus;
import sadvise.scheduler.slurm.control.SlurmJobMonitor;
import sadvise.sync.HostServices;
import sadvise.system.Deadline;
import sadvise.system.ProcessTable;

/** The site service's two watchers, and their warnings that wait for a submission. */
public final class Watch {
    /** How soon a change of the site config takes effect. */
    private static final Duration PAUSE = Duration.ofSeconds(1);

    private static final Duration CLUSTER_WAIT = Duration.ofSeconds(20);

    private final HostServices services;
    private final SiteConfigWatcher sites;
    private final JobWatcher jobs;
    private final LoginWatcher login;
    private final UnshownWarnings unshown;

    /** @param service tells this one from the others that share the store, and stays the same across restarts */
    public Watch(
            HostServices services,
            SiteConfigWatcher sites,
            ClusterCache clusters,
            Supplier<MailStatus> mail,
            String service) {
        this.services = services;
        this.sites = sites;
        CancellationHold hold = new CancellationHold(services.slurm(), services.clock());
        jobs = new JobWatcher(
                new SlurmJobMonitor(services.slurm()),
                services.store(),
                () -> sites.current().watch().jobs(),
                () -> hold.reason(sites.current(), sites.problems().isEmpty(), mail.get()),
                Accounts.cached(services.clock()),
                services.clock(),
                services.log(),
                service);
        login = new LoginWatcher(
                new ProcessTable(Path.of("/proc")),
                Accounts.cached(services.clock()),
                services.store(),
                () -> sites.current().watch().login(),
                () -> Deadline.after(CLUSTER_WAIT)
                        .await(clusters.get(sites.current()))
                        .orElse(Cluster.UNKNOWN),
                services.clock(),
                services.log());
        unshown = new UnshownWarnings(services.store(), services.clock());
    }

    public void start() {
        services.background().repeat(PAUSE, PAUSE, "watching running jobs", jobs::runIfDue);
        services.background().repeat(PAUSE, PAUSE, "watching the login node", login::runIfDue);
        services.background().repeat(PAUSE, UnshownWarnings.INTERVAL, "reading warnings", () -> {
            WatchConfig site = sites.current().watch();
            if (site.jobs().enabled() || site.login().enabled()) {
                unshown.refresh();
            }
        });
    }

    public UnshownWarnings unshown() {
        return unshown;
    }

    public WatchStatus status() {
        return jobs.status(login.status());
    }
}
