package sadvise.script.submit;

import java.util.List;
import java.util.regex.Pattern;
import sadvise.script.text.Words;
import sadvise.script.workflow.WorkflowShapes;

/** Recognises the jobs of workflow engines by the engines' own names for jobs, scripts and directories. */
public final class WorkflowEngines {
    private static final List<String> JOB_PREFIXES = List.of("nf-", "cromwell_", "snakejob");
    private static final List<String> MARKERS = List.of(
            "-m snakemake ", "\n# properties = {", "submitit.core._submit", "/cromwell-executions/", "NEXTFLOW TASK");

    /** What the jobs run whose work comes from a pickled function or from a scheduler of their own. */
    private static final List<String> WORKERS = List.of(
            "submitit.core._submit",
            "distributed.cli.dask_",
            "dask-worker",
            "dask worker",
            "dask-cuda-worker",
            "process_worker_pool",
            "batchtools::doJobCollection",
            "clustermq:::worker",
            "crew::crew_worker",
            "ipengine",
            "ipyparallel.engine",
            "hq worker start",
            "_toil_worker",
            "rlaunch ");

    private static final Pattern WORKER_NAME = Pattern.compile(
            "submitit|dask[-_]worker.*|parsl\\..*|cmq\\d+|toil_job_.*|\\.?submission_file_.*|\\d+_submission\\.sh");

    private WorkflowEngines() {}

    /** Whether a job is only a worker, whose script is the same whatever work it is given. Unknown text is empty. */
    public static boolean isWorker(String jobName, String scriptPath, String commands) {
        return WORKER_NAME.matcher(jobName).matches()
                || WORKER_NAME.matcher(Words.baseName(scriptPath)).matches()
                || WORKERS.stream().anyMatch(commands::contains);
    }

    /** The commands are the text of the script or of {@code --wrap}, and empty when unknown. */
    public static boolean wrote(String jobName, String scriptPath, String commands) {
        String script = Words.baseName(scriptPath);
        return JOB_PREFIXES.stream().anyMatch(jobName::startsWith)
                || script.equals(".command.run")
                || script.startsWith("snakejob.")
                || WorkflowShapes.isDaskWorker(scriptPath, commands)
                || MARKERS.stream().anyMatch(commands::contains);
    }
}
