package sadvise.render.export;

import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import sadvise.analysis.history.FamilySummary;
import sadvise.analysis.history.StepRequest;
import sadvise.cluster.Cluster;
import sadvise.estimate.similar.TrackedRun;
import sadvise.job.BundledText;
import sadvise.script.workflow.StepResource;
import sadvise.script.workflow.WorkflowEngine;
import sadvise.script.workflow.WorkflowStep;

/**
 * Settings in a workflow engine's own language, with a larger request for a retry.
 *
 * @param directory the caller's; if a Snakemake workflow ran there, only its rules are exported
 */
public record WorkflowExport(WorkflowEngine engine, Cluster cluster, String directory) implements SettingsExport {
    /** The line of a bundled Python file that the requests replace. */
    private static final String REQUESTS = "SADVISE_REQUESTS = {}";

    /** The version of Snakemake that submitted the latest rule; 8 if there is none. */
    public static WorkflowEngine snakemakeOf(List<FamilySummary> families, String directory) {
        return new WorkflowExport(WorkflowEngine.SNAKEMAKE8, Cluster.UNKNOWN, directory)
                .own(families).stream()
                        .max(Comparator.comparingLong(family -> TrackedRun.submitted(family.last())))
                        .flatMap(WorkflowExport::stepOf)
                        .map(WorkflowStep::engine)
                        .orElse(WorkflowEngine.SNAKEMAKE8);
    }

    /** The engine's own jobs. With none, plain jobs become rules or processes, for a user who is moving to the engine. */
    @Override
    public List<FamilySummary> exportable(List<FamilySummary> families) {
        List<FamilySummary> own = own(families);
        return (own.isEmpty() && !isPythonLibrary() ? families : own)
                .stream()
                        .filter(family ->
                                (isPythonLibrary() || family.last().allocation().nodes() <= 1)
                                        && !family.last().name().isEmpty()
                                        && !name(family).isEmpty())
                        .toList();
    }

    @Override
    public String leavesOut() {
        return isPythonLibrary()
                ? "jobs that " + engine.title() + " did not submit"
                : "jobs on several nodes, and jobs that are no step of the workflow";
    }

    @Override
    public String write(List<FamilySummary> families) {
        Map<String, StepRequest> steps = new TreeMap<>();
        families.forEach(
                family -> steps.merge(name(family), StepRequest.of(family, engine, cluster), StepRequest::orLarger));
        return switch (engine) {
            case SNAKEMAKE7 -> python("snakemake7.smk", steps);
            case SNAKEMAKE8 -> snakemakeProfile(steps);
            case NEXTFLOW -> nextflow(steps);
            case SUBMITIT -> python("submitit.py", steps);
            case DASK -> python("dask.py", steps);
        };
    }

    private String nextflow(Map<String, StepRequest> steps) {
        StringBuilder text = new StringBuilder("""
                // Settings from "sadvise history --export nextflow". To use them:
                //   nextflow run ... -c THIS_FILE
                // A task that is retried gets more memory and time. An errorStrategy here replaces the process's own.
                process {
                """);
        steps.forEach((name, request) -> {
            // Nextflow turns the colons of a process's full name into underscores when it names the job.
            text.append("    withName: '" + name.replaceAll("[^\\p{L}\\p{N}]", "[_:]") + "' {\n");
            request.amounts().forEach((resource, attempts) -> {
                String first = engine.value(resource, attempts.first());
                String value = resource == StepResource.CPUS
                        ? first
                        : "{ task.attempt == 1 ? " + first + " : " + engine.value(resource, attempts.retry()) + " }";
                text.append("        " + engine.key(resource) + " = " + value + "\n");
            });
            if (request.isCut()) {
                text.append("        errorStrategy = { task.attempt <= 2 ? 'retry' : 'finish' }\n");
                text.append("        maxRetries = 2\n");
            }
            text.append("    }\n");
        });
        return text.append("}\n").toString();
    }

    private String snakemakeProfile(Map<String, StepRequest> steps) {
        StringBuilder threads = new StringBuilder();
        StringBuilder resources = new StringBuilder();
        steps.forEach((name, request) -> {
            String rule = "  " + quoted(name) + ":";
            StringBuilder lines = new StringBuilder();
            request.amounts().forEach((resource, attempts) -> {
                if (resource == StepResource.CPUS) {
                    threads.append(rule + " " + attempts.first() + "\n");
                } else {
                    lines.append("    " + engine.key(resource) + ": \"" + attempts.first() + " if attempt == 1 else "
                            + attempts.retry() + "\"\n");
                }
            });
            resources.append(lines.isEmpty() ? "" : rule + "\n" + lines);
        });
        return """
                # Settings from "sadvise history --export snakemake8". Save them as
                # DIRECTORY/config.yaml, and run: snakemake --workflow-profile DIRECTORY
                # They need Snakemake 8 or later. A job that is retried gets more memory and time.
                retries: 2
                """ + (threads.isEmpty() ? "" : "set-threads:\n" + threads)
                + (resources.isEmpty() ? "" : "set-resources:\n" + resources);
    }

    private String python(String file, Map<String, StepRequest> steps) {
        StringBuilder table = new StringBuilder(REQUESTS.replace("}", "\n"));
        steps.forEach((name, request) -> table.append("    " + quoted(name) + ": "
                + request.amounts().entrySet().stream()
                        .map(amount -> pythonItem(amount.getKey(), amount.getValue()))
                        .collect(Collectors.joining(", ", "{", "},\n"))));
        return BundledText.read("/sadvise/export/" + file).replace(REQUESTS, table.append('}'));
    }

    private String pythonItem(StepResource resource, StepRequest.Attempts attempts) {
        return quoted(engine.key(resource)) + ": (" + engine.value(resource, attempts.first()) + ", "
                + engine.value(resource, attempts.retry()) + ")";
    }

    /** A string that YAML and Python both read as this text. */
    private static String quoted(String text) {
        return text.codePoints()
                .mapToObj(c -> c < 128 && (Character.isLetterOrDigit(c) || "_-.:/+ ".indexOf(c) >= 0)
                        ? Character.toString(c)
                        : String.format(Locale.ROOT, c < 0x100 ? "\\x%02x" : "\\U%08x", c))
                .collect(Collectors.joining("", "\"", "\""));
    }

    private List<FamilySummary> own(List<FamilySummary> families) {
        List<FamilySummary> here = having(families, step -> isOwn(step) && step.isRuleIn(directory));
        return here.isEmpty() ? having(families, this::isOwn) : here;
    }

    private boolean isOwn(WorkflowStep step) {
        return step.engine() == engine || (step.engine().isSnakemake() && engine.isSnakemake());
    }

    private boolean isPythonLibrary() {
        return engine == WorkflowEngine.SUBMITIT || engine == WorkflowEngine.DASK;
    }

    private String name(FamilySummary family) {
        return stepOf(family)
                .filter(this::isOwn)
                .map(WorkflowStep::name)
                .orElseGet(() -> SettingsExport.identifier(family));
    }

    private static List<FamilySummary> having(List<FamilySummary> families, Predicate<WorkflowStep> test) {
        return families.stream()
                .filter(family -> stepOf(family).filter(test).isPresent())
                .toList();
    }

    private static Optional<WorkflowStep> stepOf(FamilySummary family) {
        return Optional.ofNullable(WorkflowStep.of(family.latest()));
    }
}
