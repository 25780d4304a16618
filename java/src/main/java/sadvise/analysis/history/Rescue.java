package sadvise.analysis.history;

import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;
import sadvise.context.CommandSession;
import sadvise.estimate.Resource;
import sadvise.history.CutRestoration;
import sadvise.history.Run;
import sadvise.job.InputException;
import sadvise.query.AuditQueries;
import sadvise.query.SiteQueries;

/** A job that a cut would have killed, and that the guard saved, with its last attempt. */
public record Rescue(CutRestoration action, Run run) {
    /** One of the action's amounts, in the option's MiB or in seconds; null if it was about the other resource. */
    public @Nullable Long only(Resource resource, ToLongFunction<CutRestoration> amount) {
        if (action.isForTime() != (resource == Resource.TIME)) {
            return null;
        }
        return amount.applyAsLong(action) * (action.isForTime() ? 60 : 1);
    }

    /** Those among some runs, newest first. The service gives admins everyone's, and other callers their own. */
    static List<Rescue> among(List<Run> runs, CommandSession session) throws InputException {
        Map<List<String>, CutRestoration> actions = new HashMap<>();
        List<CutRestoration> page;
        int skip = 0;
        do {
            page = session.ask(new SiteQueries.Rescues(skip));
            page.forEach(action -> actions.put(List.of(action.user(), action.job()), action));
            skip += page.size();
        } while (page.size() == AuditQueries.PAGE);
        Map<CutRestoration, Rescue> rescues = new HashMap<>();
        for (Run run : runs) {
            CutRestoration action = actions.get(List.of(run.user(), run.id()));
            if (action != null) {
                rescues.put(action, new Rescue(action, run));
            }
        }
        return rescues.values().stream()
                .sorted(Comparator.comparing((Rescue rescue) -> rescue.action.at())
                        .reversed())
                .toList();
    }
}
