package sadvise.analysis.job;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import sadvise.history.Run;
import sadvise.history.RunState;
import sadvise.job.InputException;
import sadvise.scheduler.slurm.ControllerJobs;
import sadvise.scheduler.slurm.Sacct;
import sadvise.scheduler.slurm.SlurmCommands;
import sadvise.scheduler.slurm.SlurmException;
import sadvise.scheduler.slurm.accounting.JobRecord;

/** Waits for jobs to end by polling accounting, less often the longer it has waited. */
public final class JobFollower {
    private static final Duration SHORTEST_PAUSE = Duration.ofSeconds(1);
    private static final Duration LONGEST_PAUSE = Duration.ofMinutes(1);

    /** How long a job or its steps may take to reach accounting. */
    private static final Duration ACCOUNTING_LAG = Duration.ofMinutes(2);

    /** How long Slurm may fail to answer. */
    private static final Duration OUTAGE_LIMIT = Duration.ofMinutes(15);

    private JobFollower() {}

    /**
     * The last attempt of a job, or of each of its tasks, once all have ended. Empty if Slurm does not know the job.
     *
     * @param onPoll is given the attempts at each poll before then
     */
    public static List<Run> awaitEnd(SlurmCommands slurm, Clock clock, String id, Consumer<List<Run>> onPoll)
            throws InputException {
        Instant began = clock.instant();
        Instant answered = began;
        while (true) {
            Duration waited = Duration.between(began, clock.instant());
            try {
                List<JobRecord> attempts = lastAttempts(new Sacct(slurm).byId(List.of(id)));
                List<Run> runs = attempts.stream().map(JobRecord::run).toList();
                boolean over = attempts.isEmpty()
                        ? waited.compareTo(ACCOUNTING_LAG) > 0
                                && new ControllerJobs(slurm).byId(id).isEmpty()
                        : attempts.stream().allMatch(job -> hasEnded(job, clock.instant()));
                if (over) {
                    return runs;
                }
                onPoll.accept(runs);
                answered = clock.instant();
            } catch (SlurmException e) {
                if (e.kind() == SlurmException.Kind.NO_ACCOUNTING
                        || answered.plus(OUTAGE_LIMIT).isBefore(clock.instant())) {
                    throw new InputException("cannot follow job " + id + ", which goes on: " + e.getMessage(), e);
                }
            }
            try {
                Thread.sleep(Math.min(
                        LONGEST_PAUSE.toMillis(),
                        SHORTEST_PAUSE.plus(waited.dividedBy(10)).toMillis()));
            } catch (InterruptedException e) {
                throw new InputException("interrupted; job " + id + " goes on", e);
            }
        }
    }

    private static List<JobRecord> lastAttempts(List<JobRecord> attempts) {
        Map<String, JobRecord> last = new LinkedHashMap<>();
        attempts.stream()
                .sorted(Comparator.comparing(
                        job -> Objects.requireNonNullElse(job.run().submit(), Instant.EPOCH)))
                .forEach(job -> last.put(job.run().id(), job));
        return List.copyOf(last.values());
    }

    /** The ends of its steps, which show a memory kill, can reach accounting after the job's own. */
    private static boolean hasEnded(JobRecord job, Instant now) {
        Run run = job.run();
        boolean stepsAreIn = job.steps().stream().allMatch(step -> step.state().hasEnded())
                || (run.end() != null && run.end().plus(ACCOUNTING_LAG).isBefore(now));
        return run.state().hasEnded()
                && run.state() != RunState.REQUEUED
                && run.state() != RunState.RESIZING
                && stepsAreIn;
    }
}
