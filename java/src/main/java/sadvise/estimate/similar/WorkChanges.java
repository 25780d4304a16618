package sadvise.estimate.similar;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import sadvise.job.CommandSignature;
import sadvise.job.Submission;

/** Signs that a job will do other work than its latest runs did, although its script is the same. */
public final class WorkChanges {
    /** An estimate starts from at least this many of the latest jobs. */
    private static final int LATEST_JOBS = 10;

    /** Runs with this many different values are a sweep, whose spread the risk of a cut allows for. */
    private static final int FEWEST_IN_A_SWEEP = 5;

    private WorkChanges() {}

    /**
     * The sign as a clause; empty if there is none.
     *
     * @param runs ended ones, oldest first
     */
    public static String since(List<TrackedRun> runs, Submission submission, JobIdentity identity) {
        // A workflow's step is known by its rule, whatever its engine writes for each job.
        if (identity.kind() == JobIdentity.Kind.STEP || runs.isEmpty()) {
            return "";
        }
        if (isSourceEdited(runs, submission)) {
            return "a program or a file of settings that it names has changed since its last completed run began";
        }
        return hasNewValues(runs, submission) ? "its arguments have values that its latest runs did not" : "";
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
        List<CommandSignature> latest = new ArrayList<>();
        for (int i = runs.size() - 1; i >= 0; i--) {
            TrackedRun run = runs.get(i);
            if (jobs.add(Objects.requireNonNullElse(
                            run.run().arrayId(), run.run().wholeId()))
                    && jobs.size() > LATEST_JOBS) {
                break;
            }
            if (run.succeeded()) {
                latest.add(run.run().signature());
            }
        }
        // Accounting without SubmitLine shows no values, and so no change in them.
        if (latest.isEmpty()
                || latest.stream().anyMatch(signature -> signature.values().isEmpty())) {
            return false;
        }
        // A sweep over a number says nothing of a new word beside it, such as "full" after "test".
        List<String> digests = submission.signature().valueDigests();
        return IntStream.range(0, digests.size()).anyMatch(part -> {
            Set<String> seen = latest.stream()
                    .map(signature -> signature.valueDigests().get(part))
                    .collect(Collectors.toSet());
            return !seen.contains(digests.get(part)) && seen.size() < FEWEST_IN_A_SWEEP;
        });
    }
}
