package sadvise.guard;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import sadvise.config.GuardConfig;
import sadvise.history.CutRestoration;
import sadvise.history.RecordedCut;
import sadvise.job.InputException;
import sadvise.scheduler.slurm.SlurmException;
import sadvise.scheduler.slurm.control.Ceiling;
import sadvise.scheduler.slurm.control.Controller;
import sadvise.scheduler.slurm.control.QueuedJob;
import sadvise.scheduler.slurm.control.SlurmLimits;

/** Restores the earlier time limit of each job that nears a cut one. */
record TimeGuard(
        Controller controller, SiteCeilings siteCeilings, GuardLog actions, Clock clock, Consumer<String> log) {
    /** Slurm sends the signal of {@code --signal} up to this much earlier than asked. */
    private static final Duration SIGNAL_SLACK = Duration.ofMinutes(1);

    private record DueJob(QueuedJob job, CutMatcher.Match match) {}

    /**
     * Looks at all jobs once, and acts on the most urgent first.
     *
     * @param all whether no job can wait, because the guard is stopping
     * @return how many jobs were due and are still to be restored
     */
    int pass(List<QueuedJob> jobs, CutMatcher cuts, GuardConfig config, boolean all, Instant until)
            throws SlurmException {
        List<DueJob> due = new ArrayList<>();
        for (QueuedJob job : jobs) {
            CutRestoration action = actions.of(job, true).orElse(null);
            if (action != null && followUp(job, action)) {
                continue;
            }
            cuts.find(job, job.limitMinutes())
                    .filter(match -> (job.isRunning() || (job.isPending() && (all || action == null)))
                            && !actions.hasUsedUpRescues(job.user(), job.submit())
                            && (all || isDue(job, match, config)))
                    .ifPresent(match -> due.add(new DueJob(job, match)));
        }
        due.sort(Comparator.comparing((DueJob each) -> each.job.isPending()).thenComparing(each -> timeLeft(each.job)));
        int left = due.size();
        SlurmLimits limits = null;
        for (DueJob each : due) {
            if (clock.instant().isAfter(until)) {
                break;
            }
            limits = limits != null ? limits : controller.limits();
            try {
                boolean raised = restore(each.job, each.match, limits, config);
                limits = raised && limits.sharesMinutes(each.job) ? null : limits;
                left--;
            } catch (InputException e) {
                log.accept("the guard could not restore job " + each.job.id() + ": " + e.getMessage());
            }
        }
        return left;
    }

    /** Says whether the job needs nothing more. One whose user lowers its limit again keeps that. */
    private boolean followUp(QueuedJob job, CutRestoration action) {
        boolean raised = job.limitMinutes() > action.cut();
        if (action.state() == CutRestoration.State.STARTED && raised) {
            actions.done(job, action, "");
        }
        if (action.state() == CutRestoration.State.DONE && raised && job.used().toSeconds() > action.cut() * 60) {
            actions.rescued(job, action);
        }
        return raised || action.state().compareTo(CutRestoration.State.DONE) >= 0;
    }

    private boolean isDue(QueuedJob job, CutMatcher.Match match, GuardConfig config) {
        if (job.isPending()) {
            // The promise is kept, but the job now queues for the time that it may well take.
            return actions.hasUsedUpRescues(job.user(), clock.instant());
        }
        Duration signal = match.watched().signalLead();
        Duration lead =
                signal.isZero() ? config.lead() : config.lead().plus(signal).plus(SIGNAL_SLACK);
        return timeLeft(job).compareTo(lead.plus(Guard.INTERVAL)) <= 0;
    }

    private boolean restore(QueuedJob job, CutMatcher.Match match, SlurmLimits limits, GuardConfig config)
            throws InputException {
        Ceiling most = new Ceiling(match.original(), "").min(limits.time(job, clock.instant()));
        if (config.maxTime() != null) {
            most = most.min(new Ceiling(config.maxTime().toMinutes(), "the site"));
        }
        long cut = job.limitMinutes();
        if (most.amount() > cut) {
            most = most.min(siteCeilings.of(job, RecordedCut.Kind.TIME, most.amount()));
        }
        if (most.amount() <= cut) {
            actions.blocked(job, RecordedCut.Kind.TIME, cut, most.source());
            return false;
        }
        CutRestoration action = actions.started(job, RecordedCut.Kind.TIME, cut, most.amount());
        controller.update(job, RecordedCut.Kind.TIME, most.amount());
        // A site's job_submit plugin can drop the change without an error. An array's tasks may have started since.
        QueuedJob after = controller.job(job.rawId()).orElse(job);
        if (after.limitMinutes() <= cut) {
            throw new InputException("Slurm took the new time limit, and the job still has its old one");
        }
        actions.done(job, action, most.source());
        return true;
    }

    private static Duration timeLeft(QueuedJob job) {
        return Duration.ofMinutes(job.limitMinutes()).minus(job.used());
    }
}
