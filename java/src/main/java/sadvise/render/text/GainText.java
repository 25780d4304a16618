package sadvise.render.text;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import sadvise.estimate.waits.ClassWaits;
import sadvise.estimate.waits.WaitFigures;
import sadvise.job.Change;
import sadvise.rule.Gain;

/** Waits and billing units, as clauses in lower case. */
final class GainText {
    static final String PERIOD = "in the last " + WaitFigures.WINDOW.toDays() / 7 + " weeks";

    private GainText() {}

    /** @param changes the suggestion that brings the gain */
    static List<String> of(@Nullable Gain gain, List<Change> changes) {
        List<String> clauses = new ArrayList<>();
        Gain.Figures wait = gain == null ? null : gain.waitMinutes();
        Gain.Figures billing = gain == null ? null : gain.billing();
        if (wait != null) {
            boolean elsewhere =
                    changes.stream().anyMatch(change -> change.option().name().equals("partition"));
            clauses.add(PERIOD + ", most jobs of this size started within " + minutes(wait.asked())
                    + (elsewhere ? "; in the other partition, within " : "; of the suggested size, within ")
                    + minutes(wait.suggested()));
        }
        if (billing != null) {
            clauses.add("each hour that it runs would count " + NumberText.count(billing.suggested(), "billing unit")
                    + ", not " + NumberText.count(billing.asked()));
        }
        return clauses;
    }

    static String ofQueued(ClassWaits waits) {
        Integer ifQueued = waits.withinIfQueued();
        return PERIOD + ", most jobs of this size started within " + minutes(waits.within())
                + (ifQueued == null || ifQueued == waits.within()
                        ? ""
                        : "; of those that had to queue, most within " + minutes(ifQueued));
    }

    /** The figures are round, so nothing is lost. */
    private static String minutes(long minutes) {
        return minutes < 60
                ? minutes + " min"
                : minutes < 48 * 60 ? minutes / 60 + " h" : minutes / (24 * 60) + " days";
    }
}
