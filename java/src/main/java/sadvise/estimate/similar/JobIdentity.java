package sadvise.estimate.similar;

import java.util.List;
import java.util.Set;
import sadvise.job.CommandSignature;
import sadvise.script.option.OptionScanner;
import sadvise.script.text.Words;

/**
 * What makes runs one family.
 *
 * @param key stable, and empty for jobs that nothing shows to be alike
 * @param label the family's name for people
 * @param stem the job's name without what varies from run to run
 * @param endWords what its name may share with {@link NameClusters}; none for a job that is known by more than its name
 */
public record JobIdentity(String key, String label, String stem, List<String> endWords) {

    /** The one family of a log that has no job names. */
    public static final String NAMELESS = "nameless";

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

    private JobIdentity(String key, String label, String stem) {
        this(key, label, stem, List.of());
    }

    static JobIdentity of(String name, CommandSignature signature) {
        String step = JobNames.workflowStep(name);
        if (step != null) {
            // An engine writes a new script, in a new directory, for every job.
            return new JobIdentity("name:" + step, step, step);
        }
        String stem = JobNames.stem(name);
        String script = signature.script();
        if (!script.isEmpty()) {
            // Of a path with a space in it only the first word is known, and the job is named for the last.
            boolean cutShort = OptionScanner.looksLikeScript(name) && !OptionScanner.looksLikeScript(script);
            return new JobIdentity(
                    scriptKey(script) + signature.shape(), cutShort ? name : Words.baseName(script), stem);
        }
        if (SESSIONS.contains(stem) || name.startsWith("sys/dashboard")) {
            return new JobIdentity("", name, stem);
        }
        if (!signature.shape().isEmpty()) {
            return new JobIdentity(
                    "command:" + stem + ":" + signature.shape(),
                    stem.replace('#', '*'),
                    stem,
                    NameClusters.endWords(stem));
        }
        if (name.isEmpty()) {
            return new JobIdentity(NAMELESS, "(no name)", stem);
        }
        boolean saysNothing = RUNNERS.contains(stem) || JobNames.holdsUuid(name);
        return saysNothing
                ? new JobIdentity("", name, stem)
                : new JobIdentity("name:" + stem, stem.replace('#', '*'), stem, NameClusters.endWords(stem));
    }

    /** What the keys of one script's families share, whatever their arguments. */
    static String scriptKey(String script) {
        return "script:" + JobNames.stem(script) + ":";
    }

    public boolean formsFamily() {
        return !key.isEmpty();
    }

    /** The key, or for a job that forms no family, one made of its name. */
    public String publicKey() {
        return formsFamily() ? key : "alone:" + stem;
    }
}
