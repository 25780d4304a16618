package sadvise.render.json;

import java.util.List;
import java.util.Locale;
import sadvise.analysis.replay.WaitReplay;
import sadvise.estimate.waits.ClaimScore;
import sadvise.estimate.waits.WaitClaim;

/** The backtest of wait figures as one line of JSON. */
public final class WaitReplayJson {
    private WaitReplayJson() {}

    public static String of(WaitReplay replay, List<String> faults) {
        JsonObject claims = new JsonObject();
        for (WaitClaim claim : WaitClaim.values()) {
            claims.put(
                    claim.name().toLowerCase(Locale.ROOT),
                    new JsonObject()
                            .put("made", claim.isMade())
                            .put("shown", score(replay.backtest().shown(claim)))
                            .put("all", score(replay.backtest().all(claim))));
        }
        return new JsonObject()
                .put("waits", replay.batches())
                .put("users", replay.users())
                .put("from_submit", replay.fromSubmit())
                .put("claims", claims)
                .put("faults", faults)
                .line();
    }

    private static JsonObject score(ClaimScore score) {
        return new JsonObject().put("cases", score.cases()).put("held", score.held());
    }
}
