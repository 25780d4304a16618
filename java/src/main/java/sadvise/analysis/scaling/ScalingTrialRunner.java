package sadvise.analysis.scaling;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sadvise.history.Run;
import sadvise.history.RunState;
import sadvise.job.Change;
import sadvise.job.Durations;
import sadvise.job.InputException;
import sadvise.job.Plural;
import sadvise.job.SlurmOption;
import sadvise.scheduler.slurm.ControllerJobs;
import sadvise.scheduler.slurm.Sacct;
import sadvise.scheduler.slurm.SlurmCommands;
import sadvise.scheduler.slurm.SlurmException;
import sadvise.scheduler.slurm.accounting.JobRecord;

/**
 * Submits a scaling test and follows it. Every trial is queued at the start, each to run after the one before, so they
 * do not slow each other and the test goes on when this command is interrupted.
 */
public final class ScalingTrialRunner {
    private static final Pattern JOB_ID = Pattern.compile("(?m)^(\\d+)(?:;\\S+)?$");
    private static final Duration SUBMIT_TIMEOUT = Duration.ofMinutes(2);
    private static final Duration FIRST_POLL = Duration.ofSeconds(1);
    private static final Duration SLOWEST_POLL = Duration.ofSeconds(30);
    private static final int MOST_FAILED_POLLS = 5;
    /** How long a trial may be missing from accounting before the controller is asked whether it still exists. */
    private static final Duration ACCOUNTING_LAG = Duration.ofMinutes(2);

    private final Clock clock;
    private final Consumer<String> notes;
    private final SlurmCommands slurm;

    public ScalingTrialRunner(Map<String, String> callers, Clock clock, Consumer<String> notes) {
        this.clock = clock;
        this.notes = notes;
        Map<String, String> environment = new HashMap<>(callers);
        // Advice that was applied to a trial would change the very figure that is being varied.
        environment.put("SADVISE_MODE", "off");
        environment.remove("SBATCH_WAIT");
        this.slurm = new SlurmCommands(environment).withTimeout(SUBMIT_TIMEOUT);
    }

    /**
     * Submits all the trials or none, and gives their job ids.
     *
     * @param options for sbatch, as the user gave them
     * @param command the script and its arguments
     */
    public List<String> submit(List<ScalingTrial> trials, List<String> options, List<String> command)
            throws InputException {
        for (ScalingTrial trial : trials) {
            sbatch(trial, options, "--test-only", command);
        }
        List<String> ids = new ArrayList<>();
        try {
            for (ScalingTrial trial : trials) {
                String said = sbatch(
                        trial,
                        options,
                        ids.isEmpty() ? "" : "--dependency=afterany:" + ids.get(ids.size() - 1),
                        command);
                Matcher id = JOB_ID.matcher(said);
                if (!id.find()) {
                    throw new InputException("sbatch gave no job id for the trial on " + Plural.of(trial.cpus(), "CPU")
                            + "; see squeue --me");
                }
                ids.add(id.group(1));
            }
            return ids;
        } catch (InputException e) {
            throw ids.isEmpty() ? e : new InputException(e.getMessage() + "; " + cancel(ids), e);
        }
    }

    private String sbatch(ScalingTrial trial, List<String> options, String extra, List<String> command)
            throws InputException {
        List<String> words = Stream.of(
                        Stream.of("sbatch"),
                        options.stream(),
                        trial.changes().stream().map(Change::option).map(SlurmOption::toString),
                        Stream.of("--parsable", extra).filter(word -> !word.isEmpty()),
                        command.stream())
                .flatMap(part -> part)
                .toList();
        try {
            return slurm.runAsTyped(words);
        } catch (SlurmException e) {
            throw new InputException(
                    "the trial on " + Plural.of(trial.cpus(), "CPU") + " cannot be submitted: " + e.getMessage(), e);
        }
    }

    private String cancel(List<String> ids) {
        try {
            slurm.run(Stream.concat(Stream.of("scancel"), ids.stream()).toList());
            return "the trials before it were cancelled";
        } catch (SlurmException e) {
            return "cancel the trials before it with: scancel " + String.join(" ", ids);
        }
    }

    /** Waits for the trials to end, saying how each gets on, and gives their runs. */
    public List<Run> follow(List<String> ids, List<ScalingTrial> trials) throws InputException {
        Instant began = clock.instant();
        Set<String> said = new HashSet<>();
        int failures = 0;
        while (true) {
            Duration waited = Duration.between(began, clock.instant());
            try {
                List<JobRecord> jobs = new Sacct(slurm).byId(ids);
                failures = 0;
                if (report(ids, trials, jobs, said, waited)) {
                    return jobs.stream().map(JobRecord::run).toList();
                }
            } catch (SlurmException e) {
                if (++failures == MOST_FAILED_POLLS) {
                    throw new InputException("cannot follow the trials, which go on: " + e.getMessage(), e);
                }
            }
            pause(Collections.min(List.of(SLOWEST_POLL, FIRST_POLL.plus(waited.dividedBy(30)))));
        }
    }

    /** Returns whether all have ended, and accounting has their steps. */
    private boolean report(
            List<String> ids, List<ScalingTrial> trials, List<JobRecord> jobs, Set<String> said, Duration waited)
            throws SlurmException {
        for (int i = 0; i < ids.size(); i++) {
            String id = ids.get(i);
            JobRecord job = jobs.stream()
                    .filter(each ->
                            each.run().id().equals(id) || id.equals(each.run().arrayId()))
                    .reduce((earlier, later) -> later)
                    .orElse(null);
            boolean lost = job == null
                    && waited.compareTo(ACCOUNTING_LAG) > 0
                    && new ControllerJobs(slurm).byId(id).isEmpty();
            boolean ended = job != null
                    && job.run().state().hasEnded()
                    && job.run().state() != RunState.REQUEUED
                    && (job.steps().stream().allMatch(step -> step.state().hasEnded()) || isLongOver(job.run()));
            String state = lost ? "is not in accounting" : stateOf(job, ended);
            String line = "trial " + (i + 1) + " of " + ids.size() + ", job " + id + " on "
                    + Plural.of(trials.get(i).cpus(), "CPU") + ", " + state;
            if (said.add(line)) {
                notes.accept(line);
            }
            if (!ended && !lost) {
                return false;
            }
        }
        return true;
    }

    private static String stateOf(@Nullable JobRecord job, boolean ended) {
        if (job == null || !ended) {
            return job == null || job.run().start() == null ? "is waiting" : "is running";
        }
        Duration elapsed = job.run().elapsed();
        return job.run().state() + (elapsed == null ? "" : " after " + Durations.format(elapsed));
    }

    private boolean isLongOver(Run run) {
        return run.end() != null && run.end().plus(ACCOUNTING_LAG).isBefore(clock.instant());
    }

    private static void pause(Duration length) throws InputException {
        try {
            Thread.sleep(length.toMillis());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InputException("interrupted; the trials go on", e);
        }
    }
}
