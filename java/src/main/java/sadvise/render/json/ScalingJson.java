package sadvise.render.json;

import static sadvise.render.json.JsonLine.rounded;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import sadvise.analysis.scaling.ScalingReport;
import sadvise.job.Change;

/** A scaling report as one line of JSON. */
public final class ScalingJson {
    private ScalingJson() {}

    public static String of(ScalingReport report) {
        return JsonLine.of(json -> write(json, report)) + "\n";
    }

    private static void write(JsonGenerator json, ScalingReport report) throws IOException {
        json.writeStringField("script", report.name());
        json.writeArrayFieldStart("points");
        for (ScalingReport.Line line : report.lines()) {
            json.writeStartObject();
            json.writeNumberField("cpus", line.point().cpus());
            json.writeNumberField("runs", line.point().runs());
            json.writeNumberField("elapsed_s", line.point().median().toSeconds());
            json.writeNumberField("speedup", rounded(line.speedup()));
            json.writeNumberField("efficiency", rounded(line.efficiency()));
            json.writeNumberField("cpu_hours", rounded(line.cpuHours()));
            json.writeObjectField("busy_cpus", line.busyCpus() == null ? null : rounded(line.busyCpus()));
            json.writeEndObject();
        }
        json.writeEndArray();
        json.writeObjectField("knee", report.knee());
        JsonLine.options(
                json, "suggest", report.suggest().stream().map(Change::option).toList());
        JsonLine.strings(json, "notes", report.notes());
    }
}
