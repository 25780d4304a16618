package sadvise.estimate.choice;

import sadvise.estimate.evidence.RequestEvidence;
import sadvise.estimate.evidence.ResourceHistory;
import sadvise.estimate.evidence.UsageEvidence;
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

    // For each factor of e. The evidence is counted twice over, because a burst is far less than its runs.
    private static final double OCCASIONS = -0.45;
    private static final double RUNS = -0.3;
    private static final double GOOD_USE = 0.55;
    private static final double MISSES = 0.3;
    private static final double SURPRISES = 0.2;
    private static final double HOURS_SINCE = 0.05;
    private static final double SHARE_OF_REQUEST = -0.5;
    private static final double HEADROOM = -0.6;
    private static final double HEADROOM_IN_FAMILY = -0.25;

    // For each doubt.
    private static final double NO_NAME = 1;
    private static final double NEW_SAMPLE = 0.6;
    private static final double OTHER_REQUEST = 0.6;
    private static final double OUTRUN = 0.5;
    private static final double EDITED = 1;

    private static final int MOST_RUNS = 100;
    private static final double MOST_HOURS = 1000;

    /** Past this, what kills a job is that it has become other work, and more headroom hardly helps. */
    private static final double MOST_HEADROOM = 1.5;

    private final RequestEvidence outlook;
    private final double base;

    RiskModel(RequestEvidence outlook) {
        this.outlook = outlook;
        UsageEvidence near = outlook.near();
        ResourceHistory ledger = outlook.ledger();
        RequestedSize ask = outlook.ask();
        double hoursSince = Math.min(Math.max(0, ask.at() - near.lastEnd()) / 3600.0, MOST_HOURS);
        base = START
                + OCCASIONS * Math.log(near.batches())
                + RUNS * Math.log(Math.min(MOST_RUNS, near.weight()))
                + GOOD_USE * Math.log(ledger.habits.goodUse.overPrior())
                + MISSES * Math.log(ledger.trackRecord().missesOverPrior())
                + SURPRISES * Math.log(ledger.sameForm(ask).surprises.overPrior())
                + HOURS_SINCE * Math.log(1 + hoursSince)
                + (ask.isNamed() ? 0 : NO_NAME)
                + (ledger.hasMeasured(ask) ? 0 : NEW_SAMPLE)
                + (outlook.likeness() == RequestEvidence.Likeness.FAMILY ? OTHER_REQUEST : 0)
                + (near.running() > near.largest() ? OUTRUN : 0)
                + (near.edited() ? EDITED : 0);
    }

    double above(double amount) {
        double odds = base
                + SHARE_OF_REQUEST * Math.log(amount / outlook.asked())
                + HEADROOM
                        * headroom(
                                amount,
                                Math.max(
                                        outlook.near().largestEver(),
                                        outlook.near().running()))
                + HEADROOM_IN_FAMILY * headroom(amount, outlook.family());
        return 1 / (1 + Math.exp(-odds));
    }

    private static double headroom(double amount, double need) {
        return Math.max(-1, Math.min(MOST_HEADROOM, Math.log(amount / need)));
    }
}
