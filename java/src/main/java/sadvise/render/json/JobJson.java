package sadvise.render.json;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import sadvise.analysis.history.MinMedianMax;
import sadvise.analysis.job.ArraySpread;
import sadvise.analysis.job.FailureCause;
import sadvise.analysis.job.JobEfficiency;
import sadvise.analysis.job.JobReview;
import sadvise.analysis.job.PendingAnalysis;
import sadvise.analysis.job.ResourceUse;
import sadvise.analysis.job.ReviewedJob;
import sadvise.analysis.job.RunningUsage;
import sadvise.estimate.waits.ClassWaits;
import sadvise.history.Allocation;
import sadvise.history.Run;
import sadvise.job.Memory;

/** The review of a job as one line of JSON. What is unknown is null. */
public final class JobJson {
    private JobJson() {}

    public static String of(JobReview review) {
        Map<String, String> bases = new LinkedHashMap<>();
        review.next().forEach(next -> bases.merge(next.topic().label(), next.basis(), (a, b) -> a + "; " + b));
        JsonObject json = identity(review.job());
        addAmounts(json, review.job().run(), review.efficiency());
        addEfficiencies(json, review.efficiency());
        return json.put("verdict", review.verdict().kind().label())
                .put("verdict_reason", review.verdict().reason())
                .put("ending", review.failure(), JobJson::failure)
                .put("array", review.array(), JobJson::array)
                .put("live", review.live(), JobJson::live)
                .put("pending", review.pending(), JobJson::pending)
                .put("findings", AdviceJson.findings(review.findings()))
                .put("scale", review.scale())
                .put("next_run", JsonObject.ofOptions(review.changes()))
                .put("next_run_basis", bases)
                .put("notes", review.notes())
                .line();
    }

    private static JsonObject identity(ReviewedJob job) {
        String state = switch (job.state()) {
            case UNKNOWN -> "";
            case OTHER -> job.record().recordedState();
            default -> job.state().name();
        };
        return new JsonObject()
                .putText("id", job.id())
                .putText("name", job.run().name())
                .putText("user", job.run().user())
                .putText("partition", job.run().partition())
                .putText("state", state)
                .putText("slurm_state", job.isArray() ? "" : job.record().recordedState())
                .put("attempts", job.interrupted().size() + 1);
    }

    private static void addAmounts(JsonObject json, Run run, JobEfficiency used) {
        Allocation held = run.allocation();
        json.put("nodes", held.nodes() == 0 ? null : held.nodes())
                .put("cpus", held.cpus() == 0 ? null : held.cpus())
                .put("gpus", held.gpus())
                .put("elapsed_s", run.elapsed(), Duration::toSeconds)
                .put("time_limit_s", held.time(), Duration::toSeconds)
                .put("cpu_time_s", run.usage().cpuTime(), time -> time.toMillis() / 1000.0)
                .put("mem_used_mb", used.peak(), Memory::mib)
                .put("mem_requested_mb", held.memory(), Memory::mib)
                .put("gpu_mem_used_mb", run.usage().gpuMemory(), Memory::mib)
                .put("disk_mb", run.usage().disk(), Memory::mib);
    }

    private static void addEfficiencies(JsonObject json, JobEfficiency used) {
        JsonObject unknown = new JsonObject();
        addEfficiency(json, unknown, "cpu_efficiency", used.cpu());
        addEfficiency(json, unknown, "mem_efficiency", used.memory());
        addEfficiency(json, unknown, "time_efficiency", used.time());
        addEfficiency(json, unknown, "gpu_efficiency", used.gpu());
        json.put("unknown", unknown);
    }

    private static void addEfficiency(JsonObject json, JsonObject unknown, String name, @Nullable ResourceUse use) {
        Double share = use == null ? null : use.share();
        json.putRounded(name, share == null ? null : Math.min(1, share));
        if (use != null && share == null) {
            unknown.putText(name, use.text());
        }
    }

    private static JsonObject failure(FailureCause failure) {
        return new JsonObject().putText("step", failure.step()).put("message", failure.message());
    }

    private static JsonObject array(ArraySpread array) {
        List<JsonObject> outliers = array.outliers().stream()
                .map(outlier -> new JsonObject().put("id", outlier.id()).put("why", outlier.why()))
                .toList();
        return new JsonObject()
                .put("tasks", array.tasks())
                .put("states", array.states())
                .put("elapsed_s", array.seconds(), JobJson::range)
                .put("mem_used_mb", array.mebibytes(), JobJson::range)
                .put("cpu_efficiency", array.cpuShare(), JobJson::range)
                .put("outliers", outliers);
    }

    private static JsonObject range(MinMedianMax range) {
        return new JsonObject()
                .putRounded("min", range.min())
                .putRounded("median", range.median())
                .putRounded("max", range.max());
    }

    private static JsonObject live(RunningUsage live) {
        List<JsonObject> nodes = live.nodes().stream()
                .map(node -> new JsonObject()
                        .putText("node", node.node())
                        .putRounded("busy_cpus", node.busyCpus())
                        .put("mem_used_mb", node.memory().mib())
                        .put("steps", node.steps()))
                .toList();
        return new JsonObject().put("estimated", live.estimated()).put("nodes", nodes);
    }

    private static JsonObject pending(PendingAnalysis pending) {
        List<JsonObject> smaller = pending.smallerRequests().stream()
                .map(request -> new JsonObject()
                        .put("suggest", JsonObject.ofOptions(request.changes()))
                        .put("nodes", request.nodes())
                        .put("gain", request.gain(), AdviceJson::gain))
                .toList();
        return new JsonObject()
                .putText("reason", pending.code())
                .put("explanation", pending.explanation())
                .put("nodes", pending.nodes())
                .put("smaller", smaller)
                .put("wait_min", pending.waits(), ClassWaits::within)
                .put("wait_if_queued_min", pending.waits(), ClassWaits::withinIfQueued);
    }
}
