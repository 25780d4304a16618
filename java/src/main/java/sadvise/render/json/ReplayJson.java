package sadvise.render.json;

import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import sadvise.analysis.replay.Replay;
import sadvise.analysis.replay.ReplayTotals;
import sadvise.estimate.Resource;

/** A replay's result as one line of JSON. A resource that the log has no figures for is null. */
public final class ReplayJson {
    private ReplayJson() {}

    public static String of(Replay replay, List<String> faults) {
        return new JsonObject()
                .put("caution", replay.caution().name().toLowerCase(Locale.ROOT))
                .put("jobs", replay.jobs())
                .put("submissions", replay.submissions())
                .put("memory", totals(replay.total(Resource.MEMORY), "gb_hours"))
                .put("time", totals(replay.total(Resource.TIME), "cpu_hours"))
                .put("findings", replay.findings())
                .put("users", replay.users().stream().map(ReplayJson::user).toList())
                .put("lacks", replay.missingData())
                .put("faults", faults)
                .line();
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
