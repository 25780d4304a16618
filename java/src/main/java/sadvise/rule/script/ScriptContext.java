package sadvise.rule.script;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import sadvise.cluster.Demand;
import sadvise.cluster.NodeGroup;
import sadvise.cluster.Offer;
import sadvise.job.Request;
import sadvise.rule.Situation;
import sadvise.script.Edit;
import sadvise.script.Lines;
import sadvise.script.Origin;
import sadvise.script.Problem;
import sadvise.script.Sbatch;
import sadvise.script.Setting;

/**
 * What the script rules see of one submission. Of a heterogeneous job, give them the first component alone. The body is
 * read once, when a rule first asks for it, so a context belongs to one thread.
 */
public final class ScriptContext {
    private static final int CPUS_OF_A_LARGE_NODE = 128;

    private final Situation situation;
    private final Sbatch reading;
    private final ScriptSettings settings;
    private final boolean parsedBySbatch;
    private final @Nullable String wrapped;
    private @Nullable Body body;
    private @Nullable Lines lines;

    private ScriptContext(Situation situation, Sbatch reading, ScriptSettings settings, boolean parsedBySbatch) {
        this.situation = situation;
        this.reading = reading;
        this.settings = settings;
        this.parsedBySbatch = parsedBySbatch;
        wrapped = reading.components()
                .get(0)
                .setting("wrap")
                .filter(wrap -> wrap.origin() instanceof Origin.Arguments)
                .map(Setting::value)
                .orElse(null);
    }

    /** For a script that sbatch has not seen. */
    public static ScriptContext of(Situation situation, Sbatch reading, ScriptSettings settings) {
        return new ScriptContext(situation, reading, settings, false);
    }

    /** For the hook. sbatch has accepted the options by then, whatever the reading would hold against them. */
    public static ScriptContext inHook(Situation situation, Sbatch reading, ScriptSettings settings) {
        return new ScriptContext(situation, reading, settings, true);
    }

    Situation situation() {
        return situation;
    }

    Request request() {
        return situation.request();
    }

    Demand demand() {
        return situation.demand();
    }

    Sbatch reading() {
        return reading;
    }

    ScriptSettings settings() {
        return settings;
    }

    Optional<Setting> setting(String name) {
        return reading.components().get(0).setting(name);
    }

    List<Problem> problems() {
        return parsedBySbatch ? List.of() : reading.problems();
    }

    List<Problem> doubts() {
        return parsedBySbatch ? List.of() : reading.doubts();
    }

    /** Whether the commands come from {@code --wrap}, and so have no lines to name or edit. */
    boolean isWrapped() {
        return wrapped != null;
    }

    /** The script; empty if there is none. */
    String text() {
        return wrapped != null
                ? ""
                : Objects.requireNonNullElse(situation.submission().scriptText(), "");
    }

    Lines lines() {
        if (lines == null) {
            lines = new Lines(text());
        }
        return lines;
    }

    Body body() {
        if (body == null) {
            body = new Body(wrapped != null ? wrapped : text(), settings.programs());
        }
        return body;
    }

    /** Whether the commands can be weighed against the request: all were read, and the request is all there is. */
    boolean canJudgeBody() {
        return reading.components().size() == 1
                && (request().nodes() != null || request().nodeList().chars().noneMatch(c -> c == ',' || c == '['))
                && problems().stream().noneMatch(problem -> problem.origin() != null)
                && body().script().understood();
    }

    /** Whether some node could give one job this many CPUs, or nothing is known of the nodes. */
    boolean fitsOneNode(long cpus) {
        List<NodeGroup> nodes = Offer.candidates(request(), situation.cluster());
        return nodes.isEmpty()
                ? cpus <= CPUS_OF_A_LARGE_NODE
                : nodes.stream().anyMatch(group -> group.cpus() == 0 || group.cpus() >= cpus);
    }

    /** The edits, or none if they would bring directives into force that sbatch refuses. */
    List<Edit> unlessRefused(List<Edit> edits) {
        return problemsIn(Edit.apply(text(), edits)) > problemsIn(text()) ? List.of() : edits;
    }

    private static int problemsIn(String script) {
        return Sbatch.read(script, "", List.of(), Map.of()).problems().size();
    }
}
