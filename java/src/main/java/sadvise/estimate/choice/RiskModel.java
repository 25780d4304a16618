package sadvise.estimate.choice;

import sadvise.estimate.evidence.RequestEvidence;
import sadvise.estimate.evidence.ResourceHistory;
import sadvise.estimate.evidence.TrackRecord;
import sadvise.estimate.evidence.UsageEvidence;
import sadvise.estimate.evidence.UserSizingStats;
import sadvise.estimate.similar.RequestedSize;

/**
 * The chance that a job needs more than an amount, as a sum of log-odds. The weights are a logistic fit to public logs,
 * rounded; the user's own record enters through two of the terms.
 *
 * <p>Take five runs, submitted together, that peaked at 400M of 10G. The odds start at -2, five runs take off 0.5 and
 * the user's low use 0.3. At 1G, being a tenth of the request adds 1.2 and the headroom takes off 0.8: a risk of 8%.
 * At 2G the two come to 0.8 and -1.3: a risk of 4%.
 */
final class RiskModel {
    private static final double START = -2;

    // For each factor of e. The evidence is counted twice over, because a batch is far less than its runs.
    private static final double BATCHES = -0.45;
    private static final double RUNS = -0.3;
    private static final double GOOD_USE = 0.55;
    private static final double MISSES = 0.3;
    private static final double SURPRISES = 0.2;
    private static final double HOURS_SINCE = 0.05;
    private static final double SHARE_OF_REQUEST = -0.5;
    private static final double HEADROOM = -0.6;
    private static final double HEADROOM_IN_FAMILY = -0.25;

    // For each condition that holds.
    private static final double NO_NAME = 1;
    private static final double NEW_SAMPLE = 0.6;
    private static final double OTHER_REQUEST = 0.6;
    private static final double STILL_RUNNING = 0.5;
    private static final double EDITED = 1;

    private static final int MOST_RUNS = 100;
    private static final double MOST_HOURS = 1000;

    /** Past this, what kills a job is that it has become other work, and more headroom barely helps. */
    private static final double MOST_HEADROOM = 1.5;

    private final RequestEvidence evidence;
    private final double base;

    RiskModel(RequestEvidence evidence, TrackRecord record, UserSizingStats.Snapshot user) {
        this.evidence = evidence;
        UsageEvidence closest = evidence.closest();
        ResourceHistory history = evidence.history();
        RequestedSize request = evidence.request();
        double hoursSince = Math.min(Math.max(0, request.at() - closest.lastEnd()) / 3600.0, MOST_HOURS);
        base = START
                + BATCHES * Math.log(closest.batches())
                + RUNS * Math.log(Math.min(MOST_RUNS, closest.weight()))
                + GOOD_USE * Math.log(user.goodUseOverPrior())
                + MISSES * Math.log(record.missesOverPrior())
                + SURPRISES * Math.log(history.surprisesOverPrior(request))
                + HOURS_SINCE * Math.log(1 + hoursSince)
                + (request.isNamed() ? 0 : NO_NAME)
                + (history.hasMeasured(request) ? 0 : NEW_SAMPLE)
                + (evidence.similarity() == RequestEvidence.Similarity.FAMILY ? OTHER_REQUEST : 0)
                + (closest.running() > closest.largest() ? STILL_RUNNING : 0)
                + (closest.edited() ? EDITED : 0);
    }

    double above(double amount) {
        double odds = base
                + SHARE_OF_REQUEST * Math.log(amount / evidence.asked())
                + HEADROOM
                        * headroom(
                                amount,
                                Math.max(
                                        evidence.closest().largestEver(),
                                        evidence.closest().running()))
                + HEADROOM_IN_FAMILY * headroom(amount, evidence.familyLargest());
        return 1 / (1 + Math.exp(-odds));
    }

    private static double headroom(double amount, double need) {
        return Math.max(-1, Math.min(MOST_HEADROOM, Math.log(amount / need)));
    }
}
