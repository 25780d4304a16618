package sadvise.daemon;

import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import sadvise.cluster.Cluster;
import sadvise.config.MailConfig;
import sadvise.context.SiteConfigWatcher;
import sadvise.job.InputException;
import sadvise.mail.MailComposer;
import sadvise.mail.Mailer;
import sadvise.notify.MessageRenderer;
import sadvise.query.MailQueries;
import sadvise.query.MailStatus;
import sadvise.query.RunningMail;
import sadvise.store.MailTables;
import sadvise.sync.HostServices;

/** Runs the mailer while the site config has mail on. Until then, none of its classes are loaded. */
public final class MailSwitch implements RunningMail {
    static final Duration INTERVAL = Duration.ofSeconds(10);

    private final HostServices services;
    private final SiteConfigWatcher sites;
    private final Supplier<Cluster> clusters;
    private final MessageRenderer renderer;
    private final String node;
    private volatile @Nullable Mailer mailer;
    private @Nullable Instant onSince;
    private boolean offIsStored;

    /** The node's name tells this service from the others that share its store */
    public MailSwitch(
            HostServices services,
            SiteConfigWatcher sites,
            Supplier<Cluster> clusters,
            MessageRenderer renderer,
            String node) {
        this.services = services;
        this.sites = sites;
        this.clusters = clusters;
        this.renderer = renderer;
        this.node = node;
    }

    /** One round. Rounds do not overlap. */
    public void runOnce() {
        MailConfig config = sites.current().mail();
        if (config.enabled()) {
            if (onSince == null) {
                Instant now = services.clock().instant();
                onSince = Collections.max(List.of(sites.changedAt(), now.minus(INTERVAL)));
                onSince = onSince.isAfter(now) ? now : onSince;
            }
            offIsStored = false;
            mailer().runOnce(config, node, onSince);
        } else if (!offIsStored && sites.problems().isEmpty()) {
            // What happens from now until mail is turned on again is then never mailed.
            services.store().write(MailTables.turnOff(node));
            onSince = null;
            offIsStored = true;
        }
    }

    public MailStatus status() {
        Mailer running = mailer;
        if (!sites.current().mail().enabled()) {
            return MailStatus.OFF;
        }
        return running == null ? new MailStatus(true, "", 0, 0, 0, MailTables.Backlog.NONE) : running.status();
    }

    @Override
    public MailQueries.Preview preview(String user) throws InputException {
        return new MailComposer(services, clusters, renderer)
                .preview(user, sites.current().mail().digest());
    }

    @Override
    public String sendTest(String user) throws InputException {
        MailConfig config = sites.current().mail();
        if (!config.enabled()) {
            throw new InputException("mail is off; set enabled = true under [mail] in the site config");
        }
        return mailer().sendTest(config, user);
    }

    private synchronized Mailer mailer() {
        Mailer running = mailer;
        if (running == null) {
            running = new Mailer(new MailComposer(services, clusters, renderer));
            mailer = running;
        }
        return running;
    }
}
