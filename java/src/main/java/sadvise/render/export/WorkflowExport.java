package sadvise.render.export;

import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import sadvise.analysis.history.FamilySummary;
import sadvise.cluster.Cluster;
import sadvise.cluster.EffectiveRequest;
import sadvise.config.ProfileFile;
import sadvise.estimate.Resource;
import sadvise.history.ResourceAmounts;
import sadvise.history.Run;
import sadvise.history.RunState;
import sadvise.job.Change;
import sadvise.job.SlurmOption;
import sadvise.render.text.NumberText;
import sadvise.rule.profile.Profile;
import sadvise.system.terminal.Escapes;

/** The advised settings of families of jobs, in a form that another tool or person can use. */
public enum WorkflowExport {
    SH,
    NEXTFLOW,
    SNAKEMAKE,
    PROFILE;

    private static final String NEXTFLOW_PREFIX = "nf-";
    private static final String SNAKEMAKE_PREFIX = "snakejob.";

    /** The families that this form can hold. A workflow's config takes that engine's own jobs, if there are any. */
    public List<FamilySummary> exportable(List<FamilySummary> families) {
        List<FamilySummary> usable =
                families.stream().filter(FamilySummary::comparable).toList();
        if (this == SH) {
            return usable;
        }
        if (this == PROFILE) {
            return usable.stream()
                    .filter(family -> !completedRuns(family).isEmpty()
                            && !Profile.keysOf(family.latest()).isEmpty())
                    .limit(ProfileFile.MAX_JOBS)
                    .toList();
        }
        List<FamilySummary> own = usable.stream()
                .filter(family -> family.name().startsWith(this == NEXTFLOW ? NEXTFLOW_PREFIX : SNAKEMAKE_PREFIX))
                .toList();
        return (own.isEmpty() ? usable : own)
                .stream()
                        .filter(family -> effective(family).nodes() == 1
                                && !family.last().name().isEmpty()
                                && !step(family).isEmpty())
                        .toList();
    }

    /** Why {@link #exportable} leaves families out. */
    public String leavesOut() {
        return switch (this) {
            case SH -> "interactive sessions and unknown commands";
            case NEXTFLOW, SNAKEMAKE -> "jobs on several nodes, and jobs whose names show no step of the workflow";
            case PROFILE ->
                "jobs that never completed, jobs with a name that anyone might use, such as job.sh, and any past the first "
                        + ProfileFile.MAX_JOBS;
        };
    }

    /** The file for families that {@link #exportable} gave. */
    public String write(List<FamilySummary> families) {
        return switch (this) {
            case SH -> shell(families);
            case NEXTFLOW -> nextflow(families);
            case SNAKEMAKE -> snakemake(families);
            case PROFILE ->
                ProfileFile.write(
                        families.stream().map(WorkflowExport::profileJob).toList());
        };
    }

    private static String shell(List<FamilySummary> families) {
        StringBuilder text = new StringBuilder("""
                # Settings from "sadvise history --export sh". To use them:
                #   . ./config.sh && sbatch $JOB_NAME_OPTIONS script.sh
                """);
        Set<String> taken = new HashSet<>();
        for (FamilySummary family : families) {
            String stem =
                    "JOB_" + (step(family).isEmpty() ? "UNNAMED" : step(family).toUpperCase(Locale.ROOT));
            String prefix = stem;
            for (int number = 2; !taken.add(prefix); number++) {
                prefix = stem + "_" + number;
            }
            text.append('\n').append("# ").append(caption(family)).append('\n');
            List<SlurmOption> options =
                    family.settings().stream().map(Change::option).toList();
            for (SlurmOption option : options) {
                text.append(
                        prefix + "_" + option.name().toUpperCase(Locale.ROOT).replace('-', '_') + "="
                                + Escapes.shellWord(option.value()) + "\n");
            }
            String all = options.stream().map(SlurmOption::toString).collect(Collectors.joining(" "));
            text.append(prefix + "_OPTIONS=" + Escapes.shellWord(all) + "\n");
        }
        return text.toString();
    }

    private static String nextflow(List<FamilySummary> families) {
        StringBuilder text = new StringBuilder("""
                // Settings from "sadvise history --export nextflow". To use them:
                //   nextflow run ... -c THIS_FILE
                // A task that is retried gets more memory and time.
                process {
                """);
        for (Step step : steps(families)) {
            // Nextflow turns the colons of a process's full name into underscores when it names the job.
            text.append("    withName: '" + step.name().replace("_", "[_:]") + "' {\n");
            if (step.cpus() > 0) {
                text.append("        cpus = " + step.cpus() + "\n");
            }
            if (step.mib() > 0) {
                String memory = step.mib() % 1024 == 0 ? step.mib() / 1024 + ".GB" : step.mib() + ".MB";
                text.append("        memory = { " + memory + " * task.attempt }\n");
            }
            if (step.minutes() > 0) {
                String time = step.minutes() % 60 == 0 ? step.minutes() / 60 + ".h" : step.minutes() + ".min";
                text.append("        time = { " + time + " * task.attempt }\n");
            }
            text.append("    }\n");
        }
        return text.append("}\n").toString();
    }

    private static String snakemake(List<FamilySummary> families) {
        StringBuilder threads = new StringBuilder();
        StringBuilder resources = new StringBuilder();
        for (Step step : steps(families)) {
            // Quoted, as YAML would read a rule named "on" or "null" as something else.
            String rule = "  \"" + step.name() + "\":";
            threads.append(step.cpus() == 0 ? "" : rule + " " + step.cpus() + "\n");
            resources.append(step.mib() == 0 && step.minutes() == 0 ? "" : rule + "\n");
            resources.append(step.mib() == 0 ? "" : "    mem_mb: " + step.mib() + "\n");
            resources.append(step.minutes() == 0 ? "" : "    runtime: " + step.minutes() + "\n");
        }
        return """
                # Settings from "sadvise history --export snakemake". Save them as
                # DIRECTORY/config.yaml, and run: snakemake --workflow-profile DIRECTORY
                """ + (threads.isEmpty() ? "" : "set-threads:\n" + threads)
                + (resources.isEmpty() ? "" : "set-resources:\n" + resources);
    }

    /** A step of a workflow. Zero is unknown. */
    private record Step(String name, int cpus, long mib, long minutes) {
        Step orLarger(Step other) {
            return new Step(
                    name, Math.max(cpus, other.cpus), Math.max(mib, other.mib), Math.max(minutes, other.minutes));
        }
    }

    /** Families that come to one name share a step, which must hold the largest of them. */
    private static Collection<Step> steps(List<FamilySummary> families) {
        Map<String, Step> steps = new TreeMap<>();
        for (FamilySummary family : families) {
            EffectiveRequest effective = effective(family);
            steps.merge(
                    step(family),
                    new Step(
                            step(family),
                            family.last().allocation().cpus() == 0 ? 0 : effective.cpus(),
                            (long) Resource.MEMORY.asked(effective),
                            (long) Resource.TIME.asked(effective) / 60),
                    Step::orLarger);
        }
        return steps.values();
    }

    /** The family's name as an identifier, which is safe in any of the formats; empty if nothing of it is left. */
    private static String step(FamilySummary family) {
        return family.name()
                .replaceFirst("^(nf-|snakejob\\.)", "")
                .replaceFirst("\\.(sh|sbatch|slurm|bash)( \\(\\d+\\))?$", "$2")
                .replaceAll("[^A-Za-z0-9_]+", "_")
                .replaceAll("^_+|_+$", "");
    }

    private static String caption(FamilySummary family) {
        return Escapes.text(family.name()) + ": "
                + NumberText.count(family.usage().runs(), "run")
                + (family.suggested().isEmpty() ? ", as last asked" : ", as advised");
    }

    private static EffectiveRequest effective(FamilySummary family) {
        return EffectiveRequest.of(family.advised(), Cluster.UNKNOWN);
    }

    /** The runs that show what the job needs. */
    private static List<Run> completedRuns(FamilySummary family) {
        return family.runs().stream()
                .filter(run -> run.state() == RunState.COMPLETED || run.state() == RunState.UNKNOWN)
                .toList();
    }

    private static Profile.Job profileJob(FamilySummary family) {
        FamilySummary done = new FamilySummary(
                family.name(),
                completedRuns(family),
                family.usage(),
                family.request(),
                true,
                List.of(),
                ResourceAmounts.NONE);
        Double peak = done.memory().max();
        Double longest = done.time().max();
        return new Profile.Job(
                Profile.keysOf(family.latest()),
                done.runs().size(),
                effective(family).nodes(),
                ResourceAmounts.of(effective(family)),
                peak == null ? null : Resource.memory(peak),
                longest == null ? null : Resource.time(longest),
                done.cpus().max());
    }
}
