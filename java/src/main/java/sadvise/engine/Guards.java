package sadvise.engine;

import java.util.Optional;
import sadvise.history.RecordedCut;
import sadvise.rule.Finding;
import sadvise.rule.JobOnCluster;
import sadvise.script.option.GivenOption;
import sadvise.settings.Preferences;
import sadvise.settings.Setting;

/**
 * Which kinds of cut the site's service promises to undo if they turn out too deep.
 *
 * @param time whether a job that nears a cut time limit gets its earlier one back
 * @param memory whether a job that a memory cut kills is requeued with its earlier request
 */
public record Guards(boolean time, boolean memory) {
    public static final Guards NONE = new Guards(false, false);

    /** Those of the user's guards that are sure to work for one job. */
    Guards forJob(Job job, Preferences preferences, Purpose purpose) {
        // The limit of a bare srun is also that of its step, which the guard does not raise.
        boolean batch = job.script() != null
                || (!purpose.isAcceptedBySlurm()
                        && !job.submission().signature().script().isEmpty());
        // Backfill may lower a limit toward --time-min, and the guard knows a cut by its exact value. A signal ahead of
        // the limit can be due before the guard has seen the job run.
        boolean fixedLimit = job.submission().request().timeMin() == null
                && preferences.get(Setting.APPLY_TIME) == Setting.TimeChange.FIXED
                && job.submission().request().signalLead().isZero();
        return new Guards(
                time && batch && !job.heterogeneous() && fixedLimit,
                memory
                        && batch
                        && mayRequeue(job, preferences)
                        && option(job, "no-requeue").isEmpty());
    }

    /** What the controller does not know of a job. {@code sbatch --wait} would report the first attempt, and a workflow engine retries for itself. */
    public static boolean mayRequeue(Job job, Preferences preferences) {
        return preferences.get(Setting.GUARD_MEMORY)
                && !job.heterogeneous()
                && !job.fromWorkflowEngine()
                && option(job, "wait").isEmpty();
    }

    private static Optional<String> option(Job job, String name) {
        return Optional.ofNullable(job.script())
                .flatMap(script -> script.components().get(0).option(name))
                .map(GivenOption::value);
    }

    /** The finding, with the promise in its message if it suggests a cut that is guarded. */
    Finding promise(Finding finding, JobOnCluster job) {
        return AdviceCuts.of(finding, job).stream()
                .filter(cut -> cut.kind() == RecordedCut.Kind.TIME ? time : memory)
                .findFirst()
                .map(cut -> finding.withMessage(finding.message() + "; guarded: "
                        + (cut.kind() == RecordedCut.Kind.TIME
                                ? "a job that nears the new limit gets "
                                : "a job that this kills is run again with ")
                        + cut.kind().change(cut.original()).option().value()
                        + (cut.kind() == RecordedCut.Kind.TIME ? " back" : "")))
                .orElse(finding);
    }
}
