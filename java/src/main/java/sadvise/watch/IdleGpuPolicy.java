package sadvise.watch;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import sadvise.config.WatchConfig;
import sadvise.history.Run;
import sadvise.history.RunState;
import sadvise.job.Durations;
import sadvise.job.InputException;
import sadvise.job.Plural;
import sadvise.job.User;
import sadvise.notify.MessagePart;
import sadvise.policy.AuditEvent;
import sadvise.policy.JobSelector;
import sadvise.scheduler.slurm.control.JobMonitor;
import sadvise.scheduler.slurm.control.StartedJob;
import sadvise.store.WatchTables.Warning;
import sadvise.system.UnixUser;
import sadvise.watch.IdleSpell.Activity;
import sadvise.watch.JobWarnings.Topic;

/** Warns of idle GPUs, and where the site asks for it, warns again and cancels the job. It lasts for one round. */
final class IdleGpuPolicy {
    /** Each sample is of one moment, so each stage needs this many more that are all idle. */
    private static final int LEAST_SAMPLES = 10;

    private final WatchConfig.Jobs config;
    private final WatchConfig.Cancel cancel;
    private final JobWarnings warnings;
    private final JobMonitor slurm;
    private final Accounts accounts;

    /** @param mayCancel whether the service could and should, so that no cancellation is announced in vain */
    IdleGpuPolicy(
            WatchConfig.Jobs config, boolean mayCancel, JobWarnings warnings, JobMonitor slurm, Accounts accounts) {
        this.config = config;
        this.cancel = config.cancel() == WatchConfig.Cancel.ON && !mayCancel ? WatchConfig.Cancel.OFF : config.cancel();
        this.warnings = warnings;
        this.slurm = slurm;
        this.accounts = accounts;
    }

    /** Acts on a job that has just been sampled, and says whether more may follow soon. */
    boolean apply(WatchedJob watched, Instant now) throws InputException {
        StartedJob job = watched.job;
        if (watched.gpus.is(Activity.BUSY)) {
            List.of(Topic.GPUS, Topic.GPUS_DRY_RUN, Topic.GPUS_CANCEL)
                    .forEach(topic -> warnings.withdraw(warnings.of(job, topic)));
        }
        Duration after = config.idleGpus();
        if (after == null || !watched.gpus.is(Activity.IDLE)) {
            return false;
        }
        Topic topic = cancel == WatchConfig.Cancel.OFF || !watched.gpusAreSurelyIdle || isExempt(job)
                ? Topic.GPUS
                : cancel == WatchConfig.Cancel.ON ? Topic.GPUS_CANCEL : Topic.GPUS_DRY_RUN;
        Warning last = warnings.of(job, topic);
        int finalStage = switch (topic) {
            case GPUS_CANCEL -> JobWarnings.CANCELLED;
            case GPUS_DRY_RUN -> JobWarnings.CANCELLING;
            default -> 1;
        };
        if (last.stage() >= finalStage) {
            return false;
        }
        if (topic == Topic.GPUS_CANCEL && hasLapsed(last, watched.gpus, after, now)) {
            warnings.withdraw(last);
            return true;
        }
        boolean due = watched.gpus.hasLasted(last.stage() == 0 ? after : config.grace(), LEAST_SAMPLES, now)
                && !now.isBefore(last.at().plus(config.grace()));
        if (due && (last.stage() < 2 ? warn(watched, topic, last, now) : cancel(watched, topic, last, now))) {
            watched.gpus.restartCount();
        }
        return true;
    }

    /** Reports the cancellations that accounting now shows, whichever service made them. */
    void confirmCancellations(Set<String> startedIds, Instant now) throws InputException {
        for (Warning warning : warnings.cancellations(Topic.GPUS_CANCEL)) {
            String id = warning.key().job();
            Optional<Run> ended = warning.stage() == JobWarnings.CANCELLING && !startedIds.contains(id)
                    ? slurm.ended(id, warning.key().started())
                    : Optional.empty();
            if (ended.isPresent() && ended.get().state() != RunState.CANCELLED) {
                warnings.withdraw(warning);
            } else if (ended.isPresent()) {
                Run run = ended.get();
                String name = AuditEvent.bounded(run.name());
                AuditEvent event = new AuditEvent(
                        now,
                        warning.key().user(),
                        AuditEvent.Kind.CANCELLED,
                        Topic.GPUS_CANCEL.label,
                        name,
                        Plural.of(run.allocation().gpus(), "GPU") + " still idle after two warnings",
                        "",
                        id,
                        run.account(),
                        run.partition(),
                        List.of());
                warnings.advance(warning, now, event, new MessagePart.IdleJobCancelled(id, name));
            }
        }
    }

    /** Whether the job was out of sight until long after its cancellation was due. It may have worked meanwhile. */
    private boolean hasLapsed(Warning last, IdleSpell spell, Duration after, Instant now) {
        Instant idleSince = now.minus(spell.length(now));
        return last.stage() >= 2
                && idleSince.isAfter(last.at().plus(config.grace()).plus(after));
    }

    private boolean warn(WatchedJob watched, Topic topic, Warning last, Instant now) throws InputException {
        StartedJob job = watched.job;
        int number = last.stage() + 1;
        boolean real = topic == Topic.GPUS_CANCEL;
        MessagePart.IdleJob message = new MessagePart.IdleJob(
                job.id(),
                job.name(),
                MessagePart.IdleJob.What.GPUS,
                job.gpus(),
                job.gpus(),
                watched.gpus.length(now).toMinutes(),
                real ? number : 0,
                real ? now.plus(config.grace().multipliedBy(3L - number)).getEpochSecond() : 0);
        // In a dry run the owner hears once, as where nothing is cancelled.
        return (real || number == 1)
                ? warnings.advance(
                        last,
                        now,
                        event(watched, AuditEvent.Kind.ALERTED, real ? "; warning " + number + " of 2" : "", now),
                        message)
                : warnings.advance(last, now, null, null);
    }

    private boolean cancel(WatchedJob watched, Topic topic, Warning last, Instant now) throws InputException {
        boolean decided = last.stage() == JobWarnings.CANCELLING;
        long inTheLastHour = warnings.cancellations(topic).stream()
                .filter(warning -> warning.at().isAfter(now.minus(Duration.ofHours(1))))
                .count();
        if (!decided && inTheLastHour >= config.maxCancels()) {
            return false;
        }
        if (topic == Topic.GPUS_DRY_RUN) {
            return warnings.advance(
                    last, now, event(watched, AuditEvent.Kind.SIMULATED, "; would have been cancelled", now), null);
        }
        // The store accepts this stage only on top of the second warning.
        if (!decided && !warnings.advance(last, now, null, null)) {
            return false;
        }
        // A failure is tried again only after more samples.
        watched.gpus.restartCount();
        slurm.cancel(watched.job);
        return true;
    }

    /** A user whose groups cannot be looked up may be in an exempt one. */
    private boolean isExempt(StartedJob job) {
        Optional<Set<String>> groups = config.exempt().groups().isEmpty()
                ? Optional.of(Set.of())
                : accounts.find(job.user()).map(UnixUser::groups);
        return groups.isEmpty()
                || config.exempt()
                        .matchesAny(new JobSelector.Place(
                                new User(job.user(), groups.get(), Set.of(), "", ""),
                                job.account(),
                                job.partition(),
                                job.qos()));
    }

    private static AuditEvent event(WatchedJob watched, AuditEvent.Kind kind, String more, Instant now) {
        String detail =
                Plural.of(watched.job.gpus(), "GPU") + " idle for " + Durations.format(watched.gpus.length(now));
        return JobWarnings.event(watched.job, kind, Topic.GPUS, detail + more, now);
    }
}
