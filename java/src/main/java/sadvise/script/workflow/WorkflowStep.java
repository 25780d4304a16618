package sadvise.script.workflow;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import sadvise.job.CommandSignature;
import sadvise.job.Digest;
import sadvise.job.Submission;
import sadvise.script.text.Words;

/**
 * What a workflow's author sizes: a rule of Snakemake, a process of Nextflow, or a job name of submitit or Dask.
 *
 * @param scope tells it from a step of the same name elsewhere: a digest of Snakemake's directory, or submitit's
 *     directory for logs; empty when unknown
 */
public record WorkflowStep(WorkflowEngine engine, String name, String scope) {
    private static final String SUBMITIT_DEFAULT_NAME = "submitit";
    private static final String DASK_DEFAULT_NAME = "dask-worker";
    private static final Pattern SNAKEJOB = Pattern.compile("snakejob\\.(.+)\\.\\d+\\.sh");
    private static final Pattern SUBMITIT_SCRIPT = Pattern.compile("\\.?submission_file_\\p{XDigit}+\\.sh");

    public static @Nullable WorkflowStep of(Submission submission) {
        return of(submission.request().name(), submission.signature());
    }

    /** Null for a job of no engine. Accounting is enough, except for a Dask cluster whose name does not start with "dask". */
    public static @Nullable WorkflowStep of(String jobName, CommandSignature signature) {
        String path = signature.script();
        String file = Words.baseName(path);
        WorkflowStep rule = snakemakeRule(jobName, signature, file);
        if (rule != null) {
            return rule;
        }
        // People also give such names to the job that runs Nextflow itself.
        if (jobName.startsWith("nf-") && (file.isEmpty() || file.startsWith(".command.") || jobName.contains("_("))) {
            return new WorkflowStep(WorkflowEngine.NEXTFLOW, nextflowProcess(jobName), "");
        }
        boolean nameless = jobName.isEmpty() || jobName.equals(file);
        if (SUBMITIT_SCRIPT.matcher(file).matches()) {
            return new WorkflowStep(
                    WorkflowEngine.SUBMITIT,
                    nameless ? SUBMITIT_DEFAULT_NAME : jobName,
                    path.substring(0, path.length() - file.length()));
        }
        boolean dask = signature.shape().equals(WorkflowShapes.DASK)
                || (jobName.startsWith("dask")
                        && WorkflowShapes.TEMPORARY_SCRIPT.matcher(file).matches());
        return dask ? new WorkflowStep(WorkflowEngine.DASK, nameless ? DASK_DEFAULT_NAME : jobName, "") : null;
    }

    /** False for jobs of submitit and Dask under the default name, which all of a user's functions share. */
    public boolean tellsJobsApart() {
        return !(engine == WorkflowEngine.SUBMITIT && name.equals(SUBMITIT_DEFAULT_NAME))
                && !(engine == WorkflowEngine.DASK && name.equals(DASK_DEFAULT_NAME));
    }

    /** Whether it is a rule of the Snakemake workflow that runs in a directory. */
    public boolean isRuleIn(String directory) {
        return engine.isSnakemake() && scope.equals(Digest.of(directory));
    }

    /** The part that the names of its jobs share, or would under Snakemake's {@code --cluster}. */
    public String jobName() {
        return (engine.isSnakemake() ? "snakejob." : engine == WorkflowEngine.NEXTFLOW ? "nf-" : "") + name;
    }

    private static @Nullable WorkflowStep snakemakeRule(String jobName, CommandSignature signature, String file) {
        Matcher shape = WorkflowShapes.SNAKEMAKE.matcher(signature.shape());
        if (shape.matches()) {
            return new WorkflowStep(
                    WorkflowEngine.valueOf("SNAKEMAKE" + shape.group(1)), shape.group(2), shape.group(3));
        }
        Matcher named = SNAKEJOB.matcher(file.startsWith("snakejob.") ? file : jobName);
        String directory = WorkflowShapes.snakemakeDirectory(signature.script());
        return named.matches()
                ? new WorkflowStep(
                        WorkflowEngine.SNAKEMAKE7, named.group(1), directory.isEmpty() ? "" : Digest.of(directory))
                : null;
    }

    /** Nextflow names a job {@code nf-PROCESS_(TAG)}. Some sites turn the brackets into underscores too. */
    private static String nextflowProcess(String jobName) {
        int tag = jobName.indexOf('(');
        tag = tag < 0 ? jobName.indexOf("__") : tag;
        String process = jobName.substring("nf-".length(), tag < 0 ? jobName.length() : tag);
        return process.endsWith("_") || process.endsWith(" ") ? process.substring(0, process.length() - 1) : process;
    }
}
