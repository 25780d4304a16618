package sadvise.render.json;

import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import sadvise.analysis.check.CheckReport;
import sadvise.job.ArrayRequest;
import sadvise.job.GpuRequest;
import sadvise.job.MemoryRequest;
import sadvise.job.Request;
import sadvise.job.TimeLimit;
import sadvise.rule.Finding;
import sadvise.rule.Gain;

/** The output of {@code check} as JSON. */
public final class AdviceJson {
    private AdviceJson() {}

    /**
     * The line for one script or heterogeneous component.
     *
     * @param skipped what could not be checked, and why
     */
    public static String line(CheckReport report, List<String> skipped, boolean why) {
        List<JsonObject> findings = IntStream.range(0, report.findings().size())
                .mapToObj(i -> finding(report.findings().get(i), why)
                        .put("directives", report.directives().get(i)))
                .toList();
        return new JsonObject()
                .put("script", report.script())
                .put("component", report.component())
                .put("request", request(report.request()))
                .put("findings", findings)
                .put("skipped", skipped)
                .put("scheduler", report.scheduler().label())
                .put("assumed", report.assumed())
                .line();
    }

    /** The line for a script that could not be read. */
    public static String failure(String script, String cause) {
        return new JsonObject().put("script", script).put("error", cause).line();
    }

    public static List<JsonObject> findings(List<Finding> findings) {
        return findings.stream().map(finding -> finding(finding, false)).toList();
    }

    private static JsonObject finding(Finding finding, boolean why) {
        Finding.Basis basis = finding.basis();
        JsonObject json = new JsonObject()
                .put("rule", finding.rule())
                .put("severity", finding.severity().label())
                .put("topic", finding.topic().label())
                .put("message", finding.message())
                .put("suggest", JsonObject.ofOptions(finding.suggest()))
                .put("line", finding.line())
                .put("runs", basis, Finding.Basis::runs)
                .put("gain", finding.gain(), AdviceJson::gain);
        return why ? json.put("why", basis == null ? List.of() : basis.steps().get()) : json;
    }

    static JsonObject gain(Gain gain) {
        return new JsonObject()
                .put("wait_min", gain.waitMinutes(), AdviceJson::figures)
                .put("billing", gain.billing(), AdviceJson::figures);
    }

    private static JsonObject figures(Gain.Figures figures) {
        return new JsonObject().put("asked", figures.asked()).put("suggested", figures.suggested());
    }

    private static JsonObject request(Request request) {
        Duration time = request.time() == null ? null : request.time().length();
        return new JsonObject()
                .putText("name", request.name())
                .putText("partition", String.join(",", request.partitions()))
                .putText("account", request.account())
                .putText("qos", request.qos())
                .putText("constraint", request.constraint())
                .put("time_min", time, Duration::toMinutes)
                .put("time_unlimited", request.time() instanceof TimeLimit.Unlimited)
                .put("mem_mb", mib(request, MemoryRequest.Kind.PER_NODE))
                .put("mem_per_cpu_mb", mib(request, MemoryRequest.Kind.PER_CPU))
                .put("mem_per_gpu_mb", mib(request, MemoryRequest.Kind.PER_GPU))
                .put("nodes", request.nodes())
                .put("max_nodes", request.maxNodes())
                .put("ntasks", request.ntasks())
                .put("ntasks_per_node", request.ntasksPerNode())
                .put("cpus_per_task", request.cpusPerTask())
                .put("gpus", request.gpus(), GpuRequest::count)
                .put("gpus_per", request.gpus(), gpus -> gpus.scope().label())
                .putText(
                        "gpu_type", request.gpus() == null ? "" : request.gpus().type())
                .put("array", request.array(), ArrayRequest::indices)
                .put("array_tasks", request.array(), ArrayRequest::tasks)
                .put("array_throttle", request.array(), ArrayRequest::throttle)
                .put("exclusive", request.exclusive());
    }

    private static @Nullable Long mib(Request request, MemoryRequest.Kind kind) {
        MemoryRequest memory = request.memory();
        return memory != null && memory.kind() == kind ? memory.amount().mib() : null;
    }
}
