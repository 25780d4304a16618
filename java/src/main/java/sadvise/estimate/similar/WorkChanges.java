package sadvise.estimate.similar;

import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import sadvise.job.CommandSignature;
import sadvise.job.Submission;

/** Signs that a job will do other work than its latest runs did, although its script is the same. */
public final class WorkChanges {
    /** An estimate starts from at least this many of the latest jobs. */
    private static final int LATEST_JOBS = 10;

    /** Runs with this many different values are a sweep, whose spread the risk of a cut allows for. */
    private static final int FEWEST_IN_A_SWEEP = 5;

    private WorkChanges() {}

    /** @param runs ended ones, oldest first */
    public static boolean since(List<TrackedRun> runs, Submission submission, JobIdentity identity) {
        // A workflow's step is known by its rule, whatever its engine writes for each job.
        return identity.kind() != JobIdentity.Kind.STEP
                && !runs.isEmpty()
                && (isSourceEdited(runs, submission) || hasNewValues(runs, submission));
    }

    private static boolean isSourceEdited(List<TrackedRun> runs, Submission submission) {
        return submission.sourceModified() > 0
                && runs.stream().noneMatch(run -> run.succeeded() && run.started() >= submission.sourceModified());
    }

    /** A script that is checked without its arguments is judged by the runs that had some. */
    private static boolean hasNewValues(List<TrackedRun> runs, Submission submission) {
        String typed = submission.signature().values();
        if (typed.isEmpty() || typed.equals(CommandSignature.NO_VALUES)) {
            return false;
        }
        Set<String> jobs = new HashSet<>();
        Set<String> seen = new HashSet<>();
        for (int i = runs.size() - 1; i >= 0; i--) {
            TrackedRun run = runs.get(i);
            if (jobs.add(Objects.requireNonNullElse(
                            run.run().arrayId(), run.run().wholeId()))
                    && jobs.size() > LATEST_JOBS) {
                break;
            }
            if (run.succeeded()) {
                seen.add(run.run().signature().values());
            }
        }
        // Accounting without SubmitLine shows no values, and so no change in them.
        return !seen.contains(typed) && !seen.contains("") && !seen.isEmpty() && seen.size() < FEWEST_IN_A_SWEEP;
    }
}
