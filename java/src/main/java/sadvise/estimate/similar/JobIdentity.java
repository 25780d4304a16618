package sadvise.estimate.similar;

import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import sadvise.job.CodeDigest;
import sadvise.job.CommandSignature;
import sadvise.job.Digest;
import sadvise.script.option.OptionScanner;
import sadvise.script.submit.CommandSignatures;
import sadvise.script.submit.WorkflowEngines;
import sadvise.script.text.Words;
import sadvise.script.workflow.WorkflowEngine;
import sadvise.script.workflow.WorkflowStep;

/**
 * What makes runs one family.
 *
 * @param key stable, and empty for jobs that nothing shows to be alike
 * @param label the family's name for people
 * @param stem the job's name without what varies from run to run
 * @param endWords what its name may share with {@link NameClusters}; none for a job that is known by more than its name
 * @param script its script's exact path, where that may tell it from others of its family; otherwise empty
 * @param name its exact name, likewise
 */
public record JobIdentity(
        String key, String label, String stem, List<String> endWords, Kind kind, String script, String name) {
    /** How much the key says of the work. */
    public enum Kind {
        /** Only a name or path, which other work may share. */
        NAME,
        /** The programs that it runs. */
        COMMAND,
        /** A step of a workflow, whose engine writes a new script for every job. */
        STEP,
        /** That it is a worker, which may be given any work. */
        WORKER
    }

    /** The shape of a script that has no arguments. */
    static final String NO_ARGUMENTS = Digest.of("");

    /** The one family of a log that has no job names. */
    public static final String NAMELESS = "nameless";

    /** What sacct's fixed widths leave of a long name, and so of every other that starts alike. */
    private static final Pattern CUT_NAME = Pattern.compile(".{7,}[^+]\\+");

    /** Names that Slurm or a portal gives to unrelated work. */
    private static final Set<String> SESSIONS = Set.of(
            "sbatch",
            "interactive",
            "allocation",
            "no-shell",
            "bash",
            "sh",
            "zsh",
            "csh",
            "tcsh",
            "ksh",
            "fish",
            "spawner-jupyterhub");

    /** Names that say how work was started. Only its script or command says what it is. */
    private static final Set<String> RUNNERS = Set.of(
            "wrap",
            "submitit",
            "python",
            "python#",
            "Rscript",
            "R",
            "julia",
            "matlab",
            "java",
            "perl",
            "singularity",
            "apptainer",
            "mpirun",
            "env");

    static JobIdentity of(String name, CommandSignature typed) {
        WorkflowStep step = WorkflowStep.of(name, typed);
        if (step != null) {
            Kind kind = step.tellsJobsApart() ? Kind.STEP : Kind.WORKER;
            return new JobIdentity(keyOf(step), step.jobName(), step.jobName(), List.of(), kind, "", "");
        }
        String task = JobNames.cromwellTask(name);
        if (task != null) {
            return new JobIdentity("name:" + task, task, task, List.of(), Kind.STEP, "", "");
        }
        String stem = JobNames.stem(name);
        CommandSignature signature = CommandSignatures.splitAtSpace(typed);
        String script = signature.script();
        String pattern = stem.replace('#', '*');
        boolean isWorker = WorkflowEngines.isWorker(name, typed.script(), "");
        String key = keyOf(name, stem, signature);
        if (isWorker) {
            return new JobIdentity(
                    key, script.isEmpty() ? pattern : Words.baseName(script), stem, List.of(), Kind.WORKER, "", "");
        }
        if (!script.isEmpty()) {
            // Of a path with a space in it only the first word may be known, and the job is named for the last.
            boolean cutShort = OptionScanner.looksLikeScript(name) && !OptionScanner.looksLikeScript(typed.script());
            return new JobIdentity(
                    key, cutShort ? name : Words.baseName(typed.script()), stem, List.of(), Kind.NAME, script, name);
        }
        if (key.isEmpty() || key.equals(NAMELESS)) {
            return new JobIdentity(key, key.isEmpty() ? name : "(no name)", stem, List.of(), Kind.NAME, "", name);
        }
        boolean showsCommand =
                !signature.shape().isEmpty() && !signature.shape().equals(NO_ARGUMENTS);
        return new JobIdentity(
                key,
                pattern,
                stem,
                NameClusters.endWords(stem),
                showsCommand ? Kind.COMMAND : Kind.NAME,
                "",
                JobNames.holdsUuid(name) ? pattern : name);
    }

    /** submitit's directory often has the date in its path. */
    private static String keyOf(WorkflowStep step) {
        return switch (step.engine()) {
            case SNAKEMAKE7, SNAKEMAKE8, NEXTFLOW ->
                "name:" + step.jobName() + (step.scope().isEmpty() ? "" : ":" + step.scope());
            case SUBMITIT, DASK -> step.engine().word() + ":" + JobNames.stem(step.scope()) + ":" + step.name();
        };
    }

    private static String keyOf(String name, String stem, CommandSignature signature) {
        if (!signature.script().isEmpty()) {
            return scriptKey(signature.script()) + signature.shape();
        }
        if (SESSIONS.contains(stem) || name.startsWith("sys/dashboard")) {
            return "";
        }
        if (!signature.shape().isEmpty()) {
            return "command:" + stem + ":" + signature.shape();
        }
        return name.isEmpty()
                ? NAMELESS
                : RUNNERS.contains(stem)
                                || JobNames.holdsUuid(name)
                                || CUT_NAME.matcher(name).matches()
                        ? ""
                        : "name:" + stem;
    }

    /** @param bodyDigest that of a submission or its record; empty when there is none */
    JobVersion version(String bodyDigest) {
        boolean tellsApart = kind == Kind.NAME || kind == Kind.COMMAND;
        return new JobVersion(script, name, tellsApart ? CodeDigest.parse(bodyDigest) : CodeDigest.UNKNOWN);
    }

    /** What the keys of one script's families share, whatever their arguments. */
    static String scriptKey(String script) {
        return "script:" + JobNames.stem(script) + ":";
    }

    /** Dask cancels its workers when their work is done. */
    boolean endsByCancellation() {
        return key.startsWith(WorkflowEngine.DASK.word() + ":");
    }

    public boolean formsFamily() {
        return !key.isEmpty();
    }

    /** The key, or for a job that forms no family, one made of its name. */
    public String publicKey() {
        return formsFamily() ? key : "alone:" + stem;
    }
}
