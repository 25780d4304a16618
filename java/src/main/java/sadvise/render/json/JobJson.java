package sadvise.render.json;

import static sadvise.render.json.JsonLine.rounded;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import sadvise.analysis.history.MinMedianMax;
import sadvise.analysis.job.ArraySpread;
import sadvise.analysis.job.FailureCause;
import sadvise.analysis.job.JobEfficiency;
import sadvise.analysis.job.JobReview;
import sadvise.analysis.job.NextRunSuggestion;
import sadvise.analysis.job.PendingAnalysis;
import sadvise.analysis.job.ResourceUse;
import sadvise.analysis.job.ReviewedJob;
import sadvise.analysis.job.RunningUsage;
import sadvise.history.Allocation;
import sadvise.history.Run;
import sadvise.history.RunState;
import sadvise.job.Change;
import sadvise.job.Memory;

/** A review as one line of JSON. What is unknown is null. */
public final class JobJson {
    private final JsonGenerator json;

    private JobJson(JsonGenerator json) {
        this.json = json;
    }

    public static String of(JobReview review) {
        return JsonLine.of(json -> new JobJson(json).write(review)) + "\n";
    }

    private void write(JobReview review) throws IOException {
        identity(review.job());
        figures(review.job().run(), review.efficiency());
        json.writeStringField("verdict", review.verdict().kind().label());
        json.writeStringField("verdict_reason", review.verdict().reason());
        FailureCause ending = review.failure();
        if (opens("ending", ending) && ending != null) {
            text("step", ending.step());
            text("message", ending.message());
            json.writeEndObject();
        }
        array(review.array());
        live(review.live());
        waiting(review.pending());
        json.writeFieldName("findings");
        AdviceJson.findings(json, review.findings(), false);
        json.writeObjectField("scale", review.scale());
        options("next_run", review.changes());
        bases(review.next());
        JsonLine.strings(json, "notes", review.notes());
    }

    private void bases(List<NextRunSuggestion> next) throws IOException {
        Map<String, String> byTopic = new LinkedHashMap<>();
        next.forEach(each -> byTopic.merge(each.topic().label(), each.basis(), (first, more) -> first + "; " + more));
        json.writeObjectFieldStart("next_run_basis");
        for (Map.Entry<String, String> basis : byTopic.entrySet()) {
            text(basis.getKey(), basis.getValue());
        }
        json.writeEndObject();
    }

    private void identity(ReviewedJob subject) throws IOException {
        Run run = subject.run();
        text("id", subject.id());
        text("name", run.name());
        text("user", run.user());
        text("partition", run.partition());
        text(
                "state",
                switch (subject.state()) {
                    case UNKNOWN -> "";
                    case OTHER -> subject.record().recordedState();
                    default -> subject.state().name();
                });
        text("slurm_state", subject.isArray() ? "" : subject.record().recordedState());
        json.writeNumberField("attempts", subject.interrupted().size() + 1);
    }

    private void figures(Run run, JobEfficiency used) throws IOException {
        Allocation held = run.allocation();
        json.writeObjectField("nodes", held.nodes() == 0 ? null : held.nodes());
        json.writeObjectField("cpus", held.cpus() == 0 ? null : held.cpus());
        json.writeNumberField("gpus", held.gpus());
        json.writeObjectField(
                "elapsed_s", run.elapsed() == null ? null : run.elapsed().toSeconds());
        json.writeObjectField(
                "time_limit_s", held.time() == null ? null : held.time().toSeconds());
        json.writeObjectField(
                "cpu_time_s",
                run.usage().cpuTime() == null ? null : run.usage().cpuTime().toMillis() / 1000.0);
        size("mem_used_mb", used.peak());
        size("mem_requested_mb", held.memory());
        size("gpu_mem_used_mb", run.usage().gpuMemory());
        size("disk_mb", run.usage().disk());
        Map<String, @Nullable ResourceUse> figures = new LinkedHashMap<>();
        figures.put("cpu_efficiency", used.cpu());
        figures.put("mem_efficiency", used.memory());
        figures.put("time_efficiency", used.time());
        figures.put("gpu_efficiency", used.gpu());
        for (Map.Entry<String, @Nullable ResourceUse> entry : figures.entrySet()) {
            Double share = entry.getValue() == null ? null : entry.getValue().share();
            json.writeObjectField(entry.getKey(), share == null ? null : rounded(Math.min(1, share)));
        }
        json.writeObjectFieldStart("unknown");
        for (Map.Entry<String, @Nullable ResourceUse> entry : figures.entrySet()) {
            if (entry.getValue() != null && entry.getValue().share() == null) {
                text(entry.getKey(), entry.getValue().text());
            }
        }
        json.writeEndObject();
    }

    private void array(@Nullable ArraySpread array) throws IOException {
        if (!opens("array", array) || array == null) {
            return;
        }
        json.writeNumberField("tasks", array.tasks());
        json.writeObjectFieldStart("states");
        for (Map.Entry<RunState, Integer> state : array.states().entrySet()) {
            json.writeNumberField(state.getKey().name(), state.getValue());
        }
        json.writeEndObject();
        range("elapsed_s", array.seconds());
        range("mem_used_mb", array.mebibytes());
        range("cpu_efficiency", array.cpuShare());
        json.writeArrayFieldStart("outliers");
        for (ArraySpread.Outlier outlier : array.outliers()) {
            json.writeStartObject();
            text("id", outlier.id());
            text("why", outlier.why());
            json.writeEndObject();
        }
        json.writeEndArray();
        json.writeEndObject();
    }

    private void range(String field, @Nullable MinMedianMax range) throws IOException {
        if (opens(field, range) && range != null) {
            json.writeNumberField("min", rounded(range.min()));
            json.writeNumberField("median", rounded(range.median()));
            json.writeNumberField("max", rounded(range.max()));
            json.writeEndObject();
        }
    }

    private void live(@Nullable RunningUsage live) throws IOException {
        if (!opens("live", live) || live == null) {
            return;
        }
        json.writeBooleanField("estimated", live.estimated());
        json.writeArrayFieldStart("nodes");
        for (RunningUsage.NodeUse node : live.nodes()) {
            json.writeStartObject();
            text("node", node.node());
            json.writeNumberField("busy_cpus", rounded(node.busyCpus()));
            size("mem_used_mb", node.memory());
            JsonLine.strings(json, "steps", node.steps());
            json.writeEndObject();
        }
        json.writeEndArray();
        json.writeEndObject();
    }

    private void waiting(@Nullable PendingAnalysis waiting) throws IOException {
        if (!opens("pending", waiting) || waiting == null) {
            return;
        }
        text("reason", waiting.code());
        text("explanation", waiting.explanation());
        json.writeObjectField("nodes", waiting.nodes());
        json.writeArrayFieldStart("smaller");
        for (PendingAnalysis.SmallerRequest opening : waiting.smallerRequests()) {
            json.writeStartObject();
            options("suggest", opening.changes());
            json.writeNumberField("nodes", opening.nodes());
            json.writeEndObject();
        }
        json.writeEndArray();
        json.writeEndObject();
    }

    /** Starts an object for a part that is there, and writes null for one that is not. */
    private boolean opens(String field, @Nullable Object part) throws IOException {
        if (part == null) {
            json.writeNullField(field);
        } else {
            json.writeObjectFieldStart(field);
        }
        return part != null;
    }

    private void options(String field, List<Change> changes) throws IOException {
        JsonLine.options(json, field, changes.stream().map(Change::option).toList());
    }

    private void text(String field, String value) throws IOException {
        json.writeObjectField(field, value.isEmpty() ? null : value);
    }

    private void size(String field, @Nullable Memory size) throws IOException {
        json.writeObjectField(field, size == null ? null : size.mib());
    }
}
