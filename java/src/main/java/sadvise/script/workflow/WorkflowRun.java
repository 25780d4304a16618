package sadvise.script.workflow;

import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import sadvise.job.Submission;

/**
 * One run of a workflow, as one of its submissions shows it.
 *
 * @param directory where the workflow runs; for Nextflow, the directory of its tasks
 * @param id the same for all jobs of the run; empty where the engine gives its jobs none
 */
public record WorkflowRun(String directory, String id) {
    private static final Pattern SNAKEMAKE_SCRIPTS = Pattern.compile("\\.snakemake/tmp\\.\\w+");
    private static final Pattern UUID = Pattern.compile("\\p{XDigit}{8}(?:-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");
    private static final Pattern NEXTFLOW_TASK = Pattern.compile("/\\p{XDigit}{2}/\\p{XDigit}{6,}$");
    private static final Pattern DASK_SCHEDULER = Pattern.compile("\\b(?:tcp|tls|ucx)://\\S+");

    public static WorkflowRun of(WorkflowEngine engine, Submission job) {
        String script = job.signature().script();
        return switch (engine) {
            case SNAKEMAKE7, SNAKEMAKE8 -> {
                String directory = WorkflowShapes.snakemakeDirectory(script);
                yield directory.isEmpty()
                        ? new WorkflowRun(
                                job.workDir(), first(UUID, job.request().name()))
                        : new WorkflowRun(directory, first(SNAKEMAKE_SCRIPTS, script));
            }
            case NEXTFLOW ->
                new WorkflowRun(NEXTFLOW_TASK.matcher(job.workDir()).replaceFirst(""), "");
            case SUBMITIT -> new WorkflowRun(job.workDir(), "");
            case DASK ->
                new WorkflowRun(job.workDir(), first(DASK_SCHEDULER, Objects.requireNonNullElse(job.scriptText(), "")));
        };
    }

    private static String first(Pattern pattern, String text) {
        Matcher match = pattern.matcher(text);
        return match.find() ? match.group() : "";
    }
}
