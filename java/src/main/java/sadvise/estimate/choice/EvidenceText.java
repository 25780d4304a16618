package sadvise.estimate.choice;

import java.util.Locale;
import sadvise.estimate.Resource;
import sadvise.estimate.RunMeasurement;
import sadvise.history.Run;

/** Describes compared runs, for a finding and the steps behind it. */
public final class EvidenceText {
    private EvidenceText() {}

    public static String lastRuns(int count) {
        return count == 1 ? "your last run" : "your last " + count + " runs";
    }

    /** Such as "your last 5 runs peaked at 2G". */
    public static String needed(int runs, Resource resource, double largest) {
        if (largest <= RunMeasurement.NOISE) {
            return lastRuns(runs) + (resource == Resource.MEMORY ? " used" : " took") + " at most "
                    + resource.format(largest);
        }
        String verb = resource == Resource.MEMORY ? " peaked at " : runs == 1 ? " took " : " took up to ";
        return lastRuns(runs) + verb + resource.format(largest);
    }

    /** Such as "used 2G of 10G". */
    public static String use(Run run, Resource resource) {
        double asked = resource.asked(run);
        return (resource.killed(run) ? "needed more than " : "used ")
                + resource.format(resource.needed(run))
                + (asked > 0 && !resource.killed(run) ? " of " + resource.format(asked) : "");
    }

    /** Such as "about a 3%". The model is right to within about a factor of two, so one digit is all that it holds. */
    public static String chance(double risk) {
        long percent = risk < 0.095 ? Math.round(100 * risk) : 10 * Math.round(10 * risk);
        return risk < 0.01
                ? "less than a 1%"
                : (percent == 8 || percent == 80 ? "about an " : "about a ") + percent + "%";
    }

    public static String line(Run run, String fact) {
        return "job " + run.id() + ", "
                + run.state().name().toLowerCase(Locale.ROOT).replace('_', ' ') + ": " + fact;
    }
}
