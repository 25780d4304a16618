package sadvise.render.json;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import sadvise.analysis.replay.Replay;
import sadvise.analysis.replay.ReplayTotals;
import sadvise.estimate.Resource;
import sadvise.job.Caution;

/** A replay's result as one line of JSON. A resource that the log has no figures for is null. */
public final class ReplayJson {
    private ReplayJson() {}

    public static String of(Replay replay, Caution caution, List<String> faults) {
        return JsonLine.of(json -> {
            json.writeStringField("caution", caution.name().toLowerCase(Locale.ROOT));
            json.writeNumberField("jobs", replay.jobs());
            json.writeNumberField("submissions", replay.submissions());
            totals(json, replay.total(Resource.MEMORY), replay.total(Resource.TIME));
            json.writeObjectFieldStart("findings");
            for (Map.Entry<String, Long> rule : replay.findings().entrySet()) {
                json.writeNumberField(rule.getKey(), rule.getValue());
            }
            json.writeEndObject();
            json.writeArrayFieldStart("users");
            for (Replay.UserTotals user : replay.users()) {
                json.writeStartObject();
                json.writeStringField("user", user.name());
                json.writeNumberField("jobs", user.jobs());
                totals(json, user.memory(), user.time());
                json.writeEndObject();
            }
            json.writeEndArray();
            JsonLine.strings(json, "lacks", replay.missingData());
            JsonLine.strings(json, "faults", faults);
        });
    }

    private static void totals(JsonGenerator json, ReplayTotals memory, ReplayTotals time) throws IOException {
        resource(json, "memory", "gb_hours", memory);
        resource(json, "time", "cpu_hours", time);
    }

    private static void resource(JsonGenerator json, String name, String unit, ReplayTotals totals) throws IOException {
        if (totals.jobs() == 0) {
            json.writeNullField(name);
            return;
        }
        json.writeObjectFieldStart(name);
        json.writeNumberField("jobs", totals.jobs());
        json.writeNumberField("wasted_" + unit, totals.wasteBefore());
        json.writeNumberField("saved_" + unit, totals.saved());
        json.writeNumberField("cut", totals.cut());
        json.writeNumberField("killed", totals.killed());
        json.writeNumberField("raised", totals.raised());
        json.writeNumberField("died", totals.died());
        json.writeNumberField("warned", totals.warned());
        json.writeEndObject();
    }
}
