package sadvise.analysis.job;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import sadvise.context.DataSources;
import sadvise.history.Run;
import sadvise.job.InputException;
import sadvise.scheduler.slurm.ControllerJobs;
import sadvise.scheduler.slurm.SlurmCommands;
import sadvise.scheduler.slurm.SlurmException;

/** Finds the job that a user submitted last. */
public final class LastJob {
    /** Most users have a job of today, so accounting is seldom asked for more. */
    private static final List<Duration> WINDOWS = List.of(Duration.ofDays(1), Duration.ofDays(7), Duration.ofDays(90));

    private static final Comparator<Run> BY_SUBMISSION = Comparator.comparing(
                    (Run run) -> Objects.requireNonNullElse(run.submit(), Instant.MIN))
            .thenComparing(run -> jobId(run).length())
            .thenComparing(LastJob::jobId);

    private LastJob() {}

    /** Its id; of an array or a heterogeneous job, that of the whole. */
    public static String of(DataSources sources) throws InputException {
        String user =
                Objects.requireNonNullElse(sources.user(), sources.terminal().userName());
        List<Run> runs = sources.isLive() ? inSlurm(sources.withUser(user), user) : inFiles(sources, user);
        return jobId(runs.stream()
                .max(BY_SUBMISSION)
                .orElseThrow(() -> new InputException(user + " has no job "
                        + (sources.isLive()
                                ? "in the queue, or on record in the last "
                                        + WINDOWS.get(WINDOWS.size() - 1).toDays() + " days; give a job's id"
                                : "in " + sources.historyNames() + "; give a job's id, or --user NAME"))));
    }

    /** A file of one user's jobs is taken for the caller's, whatever name it has for them. */
    private static List<Run> inFiles(DataSources sources, String user) throws InputException {
        List<Run> runs = sources.readFiles((file, job) -> {}).runs();
        return sources.user() == null && runs.stream().map(Run::user).distinct().count() == 1
                ? runs
                : runs.stream()
                        .filter(run -> run.user().equals(user) || run.user().isEmpty())
                        .toList();
    }

    /** Accounting lags the controller, and leaves out jobs that are held. Either is enough if the other fails. */
    private static List<Run> inSlurm(DataSources sources, String user) throws InputException {
        List<Run> runs = new ArrayList<>();
        SlurmException noController = null;
        try {
            SlurmCommands slurm = sources.session().slurm();
            Optional<String> newest = slurm.run(List.of(
                            "squeue",
                            "--noheader",
                            "--all",
                            "--states=all",
                            "--user=" + user,
                            "--sort=-V,-i",
                            "--format=%F"))
                    .lines()
                    .findFirst();
            if (newest.isPresent()) {
                new ControllerJobs(slurm).byId(newest.get().strip()).forEach(job -> runs.add(job.run()));
            }
        } catch (SlurmException e) {
            noController = e;
        }
        Instant now = sources.terminal().clock().instant();
        try {
            for (Duration window : WINDOWS) {
                Instant from = now.minus(window);
                runs.addAll(sources.readLog(from, now).runs());
                if (runs.stream()
                        .anyMatch(run -> run.submit() != null && !run.submit().isBefore(from))) {
                    break;
                }
            }
        } catch (SlurmException e) {
            if (runs.isEmpty() && (noController != null || e.kind() != SlurmException.Kind.NO_ACCOUNTING)) {
                throw e;
            }
        }
        return runs;
    }

    private static String jobId(Run run) {
        return Objects.requireNonNullElse(run.arrayId(), run.wholeId());
    }
}
