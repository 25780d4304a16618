package sadvise.engine;

import java.util.Optional;
import org.jspecify.annotations.Nullable;
import sadvise.job.Submission;
import sadvise.script.submit.ParsedSubmission;
import sadvise.script.submit.SbatchReading;
import sadvise.script.submit.WorkflowEngines;
import sadvise.settings.JobSettings;

/**
 * What is asked, by whom, and with which script: one job, or one component of a heterogeneous job.
 *
 * @param script as sbatch reads it; null when there is none, and for every component but the first
 * @param settings from the script's comments and the environment
 */
public record Job(
        Submission submission,
        @Nullable SbatchReading script,
        JobSettings settings,
        boolean heterogeneous,
        boolean fromWorkflowEngine) {

    /**
     * A job that is being submitted or checked.
     *
     * @param reading null for salloc and srun
     * @param component its place in a heterogeneous job, from 0
     */
    public static Job typed(
            ParsedSubmission parsed,
            Submission submission,
            @Nullable SbatchReading reading,
            int component,
            JobSettings settings) {
        Optional<String> commands = parsed.command().wrap().or(() -> Optional.ofNullable(parsed.scriptText()));
        return new Job(
                submission,
                component == 0 && commands.isPresent() ? reading : null,
                settings,
                component > 0
                        || parsed.command().components().size() > 1
                        || (reading != null && reading.components().size() > 1),
                WorkflowEngines.wrote(
                        submission.request().name(), parsed.command().command(), commands.orElse("")));
    }

    /** A job that is rebuilt from accounting, which has no script. */
    public static Job recorded(Submission submission, JobSettings settings) {
        boolean workflow = WorkflowEngines.wrote(
                submission.request().name(), submission.signature().script(), "");
        return new Job(submission, null, settings, false, workflow);
    }
}
