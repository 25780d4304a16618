package sadvise.estimate;

import org.jspecify.annotations.Nullable;
import sadvise.job.Caution;

/** Chooses a cut by weighing what each candidate saves against its risk. */
final class Estimator {
    /** The shares of the request that are tried. A cut of less than a fifth is not worth a word. */
    private static final double[] SHARES = {
        0.01, 0.025, 0.05, 0.1, 0.15, 0.2, 0.26, 0.33, 0.4, 0.47, 0.54, 0.6, 0.67, 0.74
    };

    private static final double LARGEST_SHARE = 0.8;
    private static final int PLAIN_RUNS = 5;
    private static final double PLAIN_EXCESS = 10;

    private Estimator() {}

    /** What a past run would have been told under default settings, whatever the track record. */
    static Forecast forecast(Family family, Resource resource, Ask ask) {
        Outlook outlook = Outlook.of(family.ledger(resource), ask);
        // A run that is read late would be judged on runs that ended after it was submitted.
        if (outlook == null || outlook.near().lastEnd() > ask.at()) {
            return new Forecast(0, 0);
        }
        return new Forecast(outlook.near().largest(), choose(family, outlook, Stance.of(Caution.NORMAL), 0.5));
    }

    static @Nullable Estimate cut(Family family, Outlook outlook, Caution caution, double over) {
        TrackRecord record = outlook.ledger().trackRecord();
        double amount = record.isBad() ? 0 : choose(family, outlook, Stance.of(caution), over);
        if (amount == 0) {
            return null;
        }
        Evidence near = outlook.near();
        double risk = new Risk(outlook).above(amount);
        return new Estimate(
                amount,
                near.floor(),
                near.typical(),
                near.runs(),
                outlook.scaled() != null,
                risk,
                record,
                Workings.of(outlook, caution, amount, risk));
    }

    /** The best cut, or 0. */
    private static double choose(Family family, Outlook outlook, Stance stance, double over) {
        Resource resource = outlook.resource();
        Evidence near = outlook.near();
        double asked = outlook.asked();
        if (near.floor() >= over * asked || near.runs() < stance.fewestRuns() || mustStand(family, outlook)) {
            return 0;
        }
        double least = Math.max(near.floor() * stance.margin(), 2 * family.cuts.highestFatal(resource));
        Risk risk = new Risk(outlook);
        double best = 0;
        double bestGain = 0;
        for (double share : SHARES) {
            double amount =
                    resource.roundUp(Math.max(Math.max(share * asked, least), resource == Resource.MEMORY ? 100 : 300));
            double gain = 1 - amount / asked - stance.killCost() * risk.above(amount);
            if (gain > bestGain && amount <= LARGEST_SHARE * asked && isWorthwhile(outlook, amount)) {
                best = amount;
                bestGain = gain;
            }
        }
        if (best == 0 && near.weight() >= PLAIN_RUNS && asked > PLAIN_EXCESS * outlook.family()) {
            double half = resource.roundUp(Math.max(least, asked / 2));
            return half <= LARGEST_SHARE * asked && isWorthwhile(outlook, half) ? half : 0;
        }
        return best;
    }

    private static boolean mustStand(Family family, Outlook outlook) {
        double before = outlook.near().largestAsked();
        Ledger ledger = outlook.ledger();
        return (before > 0 && outlook.asked() > before * 1.02)
                || ledger.inputs.isWellBeyond(outlook.ask())
                || ledger.kills.unanswered(outlook.ask()) != null
                || family.cuts.unanswered(outlook.resource()) != null;
    }

    private static boolean isWorthwhile(Outlook outlook, double amount) {
        double freed = outlook.asked() - amount;
        if (outlook.resource() == Resource.MEMORY) {
            return freed >= 1024;
        }
        return freed >= 900
                && freed * Math.max(1, outlook.ask().cpus()) >= 7200
                && (outlook.asked() > 3600 || outlook.near().floor() >= 60);
    }
}
