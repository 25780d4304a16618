package sadvise.estimate.choice;

import java.util.Locale;
import sadvise.estimate.Resource;
import sadvise.history.Run;

/** One line about a compared run, for the steps behind a finding. */
public final class ComparedRunLine {
    private ComparedRunLine() {}

    public static String of(Run run, Resource resource) {
        double asked = resource.asked(run);
        return of(
                run,
                (resource.killed(run) ? "needed more than " : "used ")
                        + resource.format(resource.needed(run))
                        + (asked > 0 && !resource.killed(run) ? " of " + resource.format(asked) : ""));
    }

    public static String of(Run run, String fact) {
        return "job " + run.id() + ", "
                + run.state().name().toLowerCase(Locale.ROOT).replace('_', ' ') + ": " + fact;
    }
}
