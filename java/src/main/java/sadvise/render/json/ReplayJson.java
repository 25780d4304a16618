package sadvise.render.json;

import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import sadvise.analysis.replay.Replay;
import sadvise.analysis.replay.ReplayForecasts;
import sadvise.analysis.replay.ReplayTotals;
import sadvise.analysis.replay.RiskTable;
import sadvise.estimate.Resource;

/** A replay's result as one line of JSON. A resource that the log has no figures for is null. */
public final class ReplayJson {
    private ReplayJson() {}

    public static String of(Replay replay, ReplayForecasts forecasts, List<String> faults) {
        return new JsonObject()
                .put("caution", replay.caution().name().toLowerCase(Locale.ROOT))
                .put("jobs", replay.jobs())
                .put("submissions", replay.submissions())
                .put("memory", totals(replay.total(Resource.MEMORY), "gb_hours"))
                .put("time", totals(replay.total(Resource.TIME), "cpu_hours"))
                .put(
                        "risk",
                        new JsonObject()
                                .put("memory", forecasts.risks(Resource.MEMORY), ReplayJson::risks)
                                .put("time", forecasts.risks(Resource.TIME), ReplayJson::risks))
                .put(
                        "planned_time",
                        new JsonObject().put("planned", forecasts.planned()).put("outran", forecasts.outran()))
                .put("findings", replay.findings())
                .put("users", replay.users().stream().map(ReplayJson::user).toList())
                .put("lacks", replay.missingData())
                .put("faults", faults)
                .line();
    }

    private static List<JsonObject> risks(RiskTable table) {
        return table.rows().stream()
                .map(row -> new JsonObject()
                        .put("from", row.from())
                        .put("to", row.to())
                        .put("cut", row.cuts())
                        .putRounded("predicted", row.predicted())
                        .putRounded("observed", row.observed()))
                .toList();
    }

    private static JsonObject user(Replay.UserTotals user) {
        return new JsonObject()
                .put("user", user.name())
                .put("jobs", user.jobs())
                .put("memory", totals(user.memory(), "gb_hours"))
                .put("time", totals(user.time(), "cpu_hours"));
    }

    private static @Nullable JsonObject totals(ReplayTotals totals, String unit) {
        if (totals.jobs() == 0) {
            return null;
        }
        return new JsonObject()
                .put("jobs", totals.jobs())
                .put("wasted_" + unit, totals.wasteBefore())
                .put("saved_" + unit, totals.saved())
                .put("cut", totals.cut())
                .put("killed", totals.killed())
                .put("raised", totals.raised())
                .put("died", totals.died())
                .put("warned", totals.warned());
    }
}
