package sadvise.watch;

import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import sadvise.config.WatchConfig;
import sadvise.job.Durations;
import sadvise.job.InputException;
import sadvise.job.Memory;
import sadvise.job.Plural;
import sadvise.notify.MessagePart;
import sadvise.notify.MessagePart.IdleJob.What;
import sadvise.policy.AuditEvent;
import sadvise.scheduler.slurm.control.StartedJob;
import sadvise.store.WatchTables.Warning;
import sadvise.watch.IdleSpell.Activity;
import sadvise.watch.JobWarnings.Topic;

/**
 * The warnings that nothing follows: idle nodes, an idle interactive job, and memory near its limit.
 *
 * @param memoryIsMeaningful whether a job is killed at its limit, and its figure leaves out page cache
 */
record UsageAlerts(WatchConfig.Jobs config, boolean memoryIsMeaningful, JobWarnings warnings) {
    /** CPU time adds up, so samples miss nothing between them but steps that came and went. */
    private static final int LEAST_SAMPLES = 3;

    /** A job is sampled at every round from this part of the share that is warned of. */
    private static final double NEARLY = 0.85;

    /** Acts on a job that has just been sampled, and says whether a warning may follow soon. */
    boolean apply(WatchedJob watched, JobReading reading, Instant now) throws InputException {
        StartedJob job = watched.job;
        // One warning is enough: that of the GPUs, or else that of the whole job.
        boolean gpusAreIdle = config.idleGpus() != null && watched.gpus.is(Activity.IDLE);
        boolean whole = job.isInteractive()
                ? idle(
                        job,
                        Topic.SESSION,
                        watched.work,
                        gpusAreIdle ? null : config.idleInteractive(),
                        job.nodes(),
                        now)
                : idle(job, Topic.NODES, watched.work, gpusAreIdle ? null : config.idleNodes(), job.nodes(), now);
        boolean spare = idle(
                job,
                Topic.SPARE_NODES,
                watched.spareNodes,
                gpusAreIdle || watched.work.is(Activity.IDLE) ? null : config.idleNodes(),
                job.nodes() - reading.workingNodes(),
                now);
        return memory(job, reading, now) || whole || spare;
    }

    private boolean idle(StartedJob job, Topic topic, IdleSpell spell, @Nullable Duration after, int nodes, Instant now)
            throws InputException {
        Warning last = warnings.of(job, topic);
        if (spell.is(Activity.BUSY)) {
            warnings.withdraw(last);
        }
        if (after == null || last.stage() > 0 || !spell.is(Activity.IDLE)) {
            return false;
        }
        if (!spell.hasLasted(after, LEAST_SAMPLES, now)) {
            return spell.length(now).multipliedBy(2).compareTo(after) >= 0;
        }
        Duration length = spell.length(now);
        String detail = nodes + " of " + Plural.of(job.nodes(), "node") + " idle for " + Durations.format(length);
        warnings.advance(
                last,
                now,
                JobWarnings.event(job, AuditEvent.Kind.ALERTED, topic, detail, now),
                new MessagePart.IdleJob(
                        job.id(),
                        job.name(),
                        topic == Topic.SESSION ? What.SESSION : What.NODES,
                        nodes,
                        job.nodes(),
                        length.toMinutes(),
                        0,
                        0));
        return false;
    }

    /** Compares means over the nodes: the fullest has at least that much. */
    private boolean memory(StartedJob job, JobReading reading, Instant now) throws InputException {
        Double share = config.memoryShare();
        Warning last = warnings.of(job, Topic.MEMORY);
        // A job that lives above its limit has pages that are counted once for each process that shares them.
        if (share == null
                || !memoryIsMeaningful
                || last.stage() > 0
                || reading.memory().exceeds(job.memory())) {
            return false;
        }
        double used = reading.memory().ratioTo(job.memory());
        if (used < share) {
            return used >= NEARLY * share;
        }
        Memory each = reading.memory().dividedBy(job.nodes());
        Memory limit = job.memory().dividedBy(job.nodes());
        warnings.advance(
                last,
                now,
                JobWarnings.event(job, AuditEvent.Kind.ALERTED, Topic.MEMORY, each + " of " + limit + " in use", now),
                new MessagePart.LowMemory(job.id(), job.name(), each.mib(), limit.mib(), job.nodes()));
        return false;
    }
}
