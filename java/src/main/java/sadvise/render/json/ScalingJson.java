package sadvise.render.json;

import sadvise.analysis.scaling.ScalingReport;

/** A scaling report as one line of JSON. */
public final class ScalingJson {
    private ScalingJson() {}

    public static String of(ScalingReport report) {
        return new JsonObject()
                .put("script", report.name())
                .put("points", report.lines().stream().map(ScalingJson::point).toList())
                .put("knee", report.knee())
                .put("suggest", JsonObject.ofOptions(report.suggest()))
                .put("notes", report.notes())
                .line();
    }

    private static JsonObject point(ScalingReport.Line line) {
        return new JsonObject()
                .put("cpus", line.point().cpus())
                .put("runs", line.point().runs())
                .put("elapsed_s", line.point().median().toSeconds())
                .putRounded("speedup", line.speedup())
                .putRounded("efficiency", line.efficiency())
                .putRounded("cpu_hours", line.cpuHours())
                .putRounded("busy_cpus", line.busyCpus());
    }
}
