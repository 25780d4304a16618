package sadvise.analysis.scaling;

import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import sadvise.analysis.job.JobFollower;
import sadvise.history.Run;
import sadvise.job.Change;
import sadvise.job.Durations;
import sadvise.job.InputException;
import sadvise.job.Plural;
import sadvise.job.SlurmOption;
import sadvise.scheduler.slurm.SlurmCommands;
import sadvise.scheduler.slurm.SlurmException;

/**
 * Submits a scaling test and follows it. Every trial is queued at the start, each to run after the one before, so they
 * do not slow each other and the test goes on when this command is interrupted.
 */
public final class ScalingTrialRunner {
    private static final Pattern JOB_ID = Pattern.compile("(?m)^(\\d+)(?:;\\S+)?$");
    private static final Duration SUBMIT_TIMEOUT = Duration.ofMinutes(2);

    private final Clock clock;
    private final Consumer<String> notes;
    private final SlurmCommands slurm;

    public ScalingTrialRunner(Map<String, String> inherited, Clock clock, Consumer<String> notes) {
        this.clock = clock;
        this.notes = notes;
        Map<String, String> environment = new HashMap<>(inherited);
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
                String output = sbatch(
                        trial,
                        options,
                        ids.isEmpty() ? "" : "--dependency=afterany:" + ids.get(ids.size() - 1),
                        command);
                Matcher id = JOB_ID.matcher(output);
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
        List<Run> all = new ArrayList<>();
        Set<String> reported = new HashSet<>();
        for (int i = 0; i < ids.size(); i++) {
            String trial = "trial " + (i + 1) + " of " + ids.size() + ", job " + ids.get(i) + " on "
                    + Plural.of(trials.get(i).cpus(), "CPU") + ", ";
            List<Run> ended = JobFollower.awaitEnd(slurm, clock, ids.get(i), runs -> {
                String line = trial + (runs.isEmpty() || runs.get(0).start() == null ? "is waiting" : "is running");
                if (reported.add(line)) {
                    notes.accept(line);
                }
            });
            notes.accept(trial + (ended.isEmpty() ? "is not in accounting" : outcome(ended.get(0))));
            all.addAll(ended);
        }
        return all;
    }

    private static String outcome(Run run) {
        return run.state() + (run.elapsed() == null ? "" : " after " + Durations.format(run.elapsed()));
    }
}
