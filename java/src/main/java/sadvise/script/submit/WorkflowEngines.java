package sadvise.script.submit;

import java.util.List;
import sadvise.script.text.Words;

/** Recognises the jobs of workflow engines by the engines' own names for jobs, scripts and directories. */
public final class WorkflowEngines {
    private static final List<String> JOB_PREFIXES = List.of("nf-", "cromwell_", "snakejob");
    private static final List<String> MARKERS = List.of(
            "-m snakemake ", "\n# properties = {", "submitit.core._submit", "/cromwell-executions/", "NEXTFLOW TASK");

    private WorkflowEngines() {}

    /** The commands are the text of the script or of {@code --wrap}, and empty when unknown. */
    public static boolean wrote(String jobName, String scriptPath, String commands) {
        String script = Words.baseName(scriptPath);
        return JOB_PREFIXES.stream().anyMatch(jobName::startsWith)
                || script.equals(".command.run")
                || script.startsWith("snakejob.")
                || MARKERS.stream().anyMatch(commands::contains);
    }
}
