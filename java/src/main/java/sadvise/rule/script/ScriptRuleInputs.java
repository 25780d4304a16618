package sadvise.rule.script;

import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import sadvise.cluster.EffectiveRequest;
import sadvise.cluster.EligibleNodes;
import sadvise.cluster.NodeGroup;
import sadvise.job.Request;
import sadvise.rule.JobOnCluster;
import sadvise.rule.script.gpu.GpuWorkload;
import sadvise.script.option.GivenOption;
import sadvise.script.option.OptionOrigin;
import sadvise.script.option.SbatchError;
import sadvise.script.submit.SbatchReading;
import sadvise.script.text.LineIndex;
import sadvise.script.text.TextEdit;

/**
 * What the script rules see of one submission. Of a heterogeneous job, give them the first component alone. The body is
 * read once, when a rule first asks for it, so a context belongs to one thread.
 */
public final class ScriptRuleInputs {
    private static final int CPUS_OF_A_LARGE_NODE = 128;

    private final JobOnCluster jobOnCluster;
    private final SbatchReading reading;
    private final ScriptSettings settings;
    private final boolean parsedBySbatch;
    private final @Nullable String wrapped;
    private @Nullable ScriptWorkload body;
    private @Nullable GpuWorkload gpuWorkload;
    private final LineIndex lines;

    /** Once sbatch has accepted the options, as in the hook, errors found in reading them are ignored. */
    public ScriptRuleInputs(
            JobOnCluster jobOnCluster, SbatchReading reading, ScriptSettings settings, boolean parsedBySbatch) {
        this.jobOnCluster = jobOnCluster;
        this.reading = reading;
        this.settings = settings;
        this.parsedBySbatch = parsedBySbatch;
        wrapped = reading.components()
                .get(0)
                .option("wrap")
                .filter(wrap -> wrap.origin() instanceof OptionOrigin.Arguments)
                .map(GivenOption::value)
                .orElse(null);
        lines = new LineIndex(text());
    }

    public JobOnCluster jobOnCluster() {
        return jobOnCluster;
    }

    public Request request() {
        return jobOnCluster.request();
    }

    public EffectiveRequest effective() {
        return jobOnCluster.effective();
    }

    public SbatchReading reading() {
        return reading;
    }

    public ScriptSettings settings() {
        return settings;
    }

    public Optional<GivenOption> option(String name) {
        return reading.components().get(0).option(name);
    }

    public List<SbatchError> problems() {
        return parsedBySbatch ? List.of() : reading.problems();
    }

    public List<SbatchError> versionDependentErrors() {
        return parsedBySbatch ? List.of() : reading.versionDependentErrors();
    }

    /** Whether the commands come from {@code --wrap}, and so have no lines to name or edit. */
    public boolean isWrapped() {
        return wrapped != null;
    }

    /** The script; empty if there is none. */
    public String text() {
        return wrapped != null
                ? ""
                : Objects.requireNonNullElse(jobOnCluster.submission().scriptText(), "");
    }

    public LineIndex lines() {

        return lines;
    }

    public ScriptWorkload body() {
        if (body == null) {
            body = new ScriptWorkload(wrapped != null ? wrapped : text(), settings.programs());
        }
        return body;
    }

    public GpuWorkload gpuWorkload() {
        if (gpuWorkload == null) {
            gpuWorkload = new GpuWorkload(this);
        }
        return gpuWorkload;
    }

    /** Whether the commands can be weighed against the request: all were read, and the request is all there is. */
    public boolean canAnalyzeBody() {
        return reading.components().size() == 1
                && (request().nodes() != null || request().nodeList().chars().noneMatch(c -> c == ',' || c == '['))
                && problems().stream().noneMatch(problem -> problem.origin() != null)
                && body().script().understood();
    }

    /** Whether some node could give one job this many CPUs, or nothing is known of the nodes. */
    public boolean fitsOneNode(long cpus) {
        List<NodeGroup> nodes = EligibleNodes.candidates(request(), jobOnCluster.cluster());
        return nodes.isEmpty()
                ? cpus <= CPUS_OF_A_LARGE_NODE
                : nodes.stream().anyMatch(group -> group.cpus() == 0 || group.cpus() >= cpus);
    }

    /** The edits, or none if they would bring directives into force that sbatch refuses. */
    public List<TextEdit> unlessRefused(List<TextEdit> edits) {
        return problemsIn(TextEdit.apply(text(), edits)) > problemsIn(text()) ? List.of() : edits;
    }

    private static int problemsIn(String script) {
        return SbatchReading.ofScript(script).problems().size();
    }
}
