package sadvise.engine;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import sadvise.job.Request;
import sadvise.job.Submission;
import sadvise.policy.SubmitKind;
import sadvise.script.submit.ParsedSubmission;
import sadvise.script.submit.SbatchReading;
import sadvise.script.submit.WorkflowEngines;
import sadvise.settings.JobSettings;

/**
 * What is asked, by whom, and with which script: one job, or one component of a heterogeneous job.
 *
 * @param script as sbatch reads it; null when there is none, and for every component but the first
 * @param settings from the script's comments and the environment
 * @param earlierComponents the requests that precede it in a heterogeneous job
 */
@RecordBuilder
public record Job(
        Submission submission,
        @Nullable SbatchReading script,
        JobSettings settings,
        boolean heterogeneous,
        boolean fromWorkflowEngine,
        SubmitKind kind,
        List<Request> earlierComponents)
        implements JobBuilder.With {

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
                        submission.request().name(), parsed.command().command(), commands.orElse("")),
                parsed.command().program().equals("sbatch") ? SubmitKind.BATCH : SubmitKind.INTERACTIVE,
                reading == null
                        ? List.of()
                        : reading.components().stream()
                                .limit(component)
                                .map(SbatchReading.Component::request)
                                .toList());
    }

    /** A job that is rebuilt from accounting, which has no script. */
    public static Job recorded(Submission submission, JobSettings settings) {
        boolean workflow = WorkflowEngines.wrote(
                submission.request().name(), submission.signature().script(), "");
        return new Job(submission, null, settings, false, workflow, kindOf(submission), List.of());
    }

    /** Accounting shows it only by a script, or by the name that Slurm gives a job which has none. */
    public static SubmitKind kindOf(Submission recorded) {
        if (!recorded.signature().script().isEmpty()) {
            return SubmitKind.BATCH;
        }
        return switch (recorded.request().name()) {
            case "wrap", "sbatch" -> SubmitKind.BATCH;
            case "interactive", "no-shell", "bash", "sh", "zsh", "tcsh" -> SubmitKind.INTERACTIVE;
            default -> SubmitKind.UNKNOWN;
        };
    }
}
