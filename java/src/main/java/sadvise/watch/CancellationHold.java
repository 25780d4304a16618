package sadvise.watch;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import sadvise.analysis.check.SiteConfigChecker;
import sadvise.config.SiteConfig;
import sadvise.job.InputException;
import sadvise.query.MailStatus;
import sadvise.scheduler.slurm.SlurmCommands;

/** Why no job may be cancelled for now: it is in doubt which jobs the site wants left alone, or owners cannot be warned. */
final class CancellationHold {
    private static final Duration NAMES_INTERVAL = Duration.ofMinutes(5);

    private final SlurmCommands slurm;
    private final Clock clock;
    private @Nullable SiteConfig checked;
    private Instant checkedAt = Instant.EPOCH;
    private String namesProblem = "";

    CancellationHold(SlurmCommands slurm, Clock clock) {
        this.slurm = slurm;
        this.clock = clock;
    }

    /** Empty if there is no doubt. For one thread at a time. */
    String reason(SiteConfig site, boolean configIsValid, MailStatus mail) {
        // The edit that was refused may have been an exemption, or meant to turn cancelling off.
        if (!configIsValid) {
            return "no job is cancelled while the site config is invalid";
        }
        if (mail.isFailing() && mail.backlog().waiting() > 0) {
            return "no job is cancelled while mail cannot be sent";
        }
        Instant now = clock.instant();
        if (!site.equals(checked) || Duration.between(checkedAt, now).abs().compareTo(NAMES_INTERVAL) >= 0) {
            namesProblem = checkNames(site);
            checked = site;
            checkedAt = now;
        }
        return namesProblem;
    }

    /** With a misspelt name, or a directory service that is down, jobs would seem not to be exempt. */
    private String checkNames(SiteConfig site) {
        try {
            List<String> unknown =
                    SiteConfigChecker.unknownIn(List.of(site.watch().jobs().exempt()), site, slurm);
            return unknown.isEmpty() ? "" : "no job is cancelled while an exemption is in doubt: " + unknown.get(0);
        } catch (InputException e) {
            return "no job is cancelled while the exemptions cannot be checked: " + e.getMessage();
        }
    }
}
