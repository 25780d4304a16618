package sadvise.render.json;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import sadvise.analysis.check.CheckReport;
import sadvise.job.ArrayRequest;
import sadvise.job.Change;
import sadvise.job.GpuRequest;
import sadvise.job.MemoryRequest;
import sadvise.job.Request;
import sadvise.job.TimeLimit;
import sadvise.rule.Finding;

/** Advice as one line of JSON. */
public final class AdviceJson {

    private AdviceJson() {}

    /**
     * The line for one script or heterogeneous component.
     *
     * @param skipped what could not be checked, and why
     */
    public static String line(CheckReport verdict, List<String> skipped, boolean why) {
        return JsonLine.of(json -> {
            json.writeStringField("script", verdict.script());
            json.writeNumberField("component", verdict.component());
            json.writeFieldName("request");
            request(json, verdict.request());
            json.writeArrayFieldStart("findings");
            for (int i = 0; i < verdict.findings().size(); i++) {
                json.writeStartObject();
                fields(json, verdict.findings().get(i), why);
                JsonLine.strings(json, "directives", verdict.directives().get(i));
                json.writeEndObject();
            }
            json.writeEndArray();
            JsonLine.strings(json, "skipped", skipped);
            json.writeStringField("scheduler", verdict.scheduler().label());
            JsonLine.strings(json, "assumed", verdict.assumed());
        });
    }

    /** The line for a script that could not be read. */
    public static String failure(String script, String cause) {
        return JsonLine.of(json -> {
            json.writeStringField("script", script);
            json.writeStringField("error", cause);
        });
    }

    /** Writes findings as an array. */
    public static void findings(JsonGenerator json, List<Finding> findings, boolean why) throws IOException {
        json.writeStartArray();
        for (Finding finding : findings) {
            json.writeStartObject();
            fields(json, finding, why);

            json.writeEndObject();
        }
        json.writeEndArray();
    }

    private static void fields(JsonGenerator json, Finding finding, boolean why) throws IOException {
        Finding.Basis basis = finding.basis();
        json.writeStringField("rule", finding.rule());
        json.writeStringField("severity", finding.severity().label());
        json.writeStringField("topic", finding.topic().label());
        json.writeStringField("message", finding.message());
        JsonLine.options(
                json, "suggest", finding.suggest().stream().map(Change::option).toList());
        json.writeObjectField("line", finding.line());
        json.writeObjectField("runs", basis == null ? null : basis.runs());
        if (why) {
            JsonLine.strings(
                    json, "why", basis == null ? List.of() : basis.steps().get());
        }
    }

    private static void request(JsonGenerator json, Request request) throws IOException {
        GpuRequest gpus = request.gpus();
        ArrayRequest array = request.array();
        json.writeStartObject();
        json.writeObjectField("name", orNull(request.name()));
        json.writeObjectField("partition", orNull(String.join(",", request.partitions())));
        json.writeObjectField("account", orNull(request.account()));
        json.writeObjectField("qos", orNull(request.qos()));
        json.writeObjectField("constraint", orNull(request.constraint()));
        json.writeObjectField("time_min", minutes(request.time()));
        json.writeBooleanField("time_unlimited", request.time() instanceof TimeLimit.Unlimited);
        json.writeObjectField("mem_mb", mib(request, MemoryRequest.Kind.PER_NODE));
        json.writeObjectField("mem_per_cpu_mb", mib(request, MemoryRequest.Kind.PER_CPU));
        json.writeObjectField("mem_per_gpu_mb", mib(request, MemoryRequest.Kind.PER_GPU));
        json.writeObjectField("nodes", request.nodes());
        json.writeObjectField("max_nodes", request.maxNodes());
        json.writeObjectField("ntasks", request.ntasks());
        json.writeObjectField("ntasks_per_node", request.ntasksPerNode());
        json.writeObjectField("cpus_per_task", request.cpusPerTask());
        json.writeObjectField("gpus", gpus == null ? null : gpus.count());
        json.writeObjectField("gpus_per", gpus == null ? null : gpus.scope().label());
        json.writeObjectField("gpu_type", gpus == null ? null : orNull(gpus.type()));
        json.writeObjectField("array", array == null ? null : array.indices());
        json.writeObjectField("array_tasks", array == null ? null : array.tasks());
        json.writeObjectField("array_throttle", array == null ? null : array.throttle());
        json.writeBooleanField("exclusive", request.exclusive());
        json.writeEndObject();
    }

    private static @Nullable Long minutes(@Nullable TimeLimit limit) {
        return limit instanceof TimeLimit.Limited limited ? limited.duration().toMinutes() : null;
    }

    private static @Nullable Long mib(Request request, MemoryRequest.Kind kind) {
        MemoryRequest memory = request.memory();
        return memory != null && memory.kind() == kind ? memory.amount().mib() : null;
    }

    private static @Nullable String orNull(String text) {
        return text.isEmpty() ? null : text;
    }
}
