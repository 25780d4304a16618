package sadvise.estimate.choice;

import org.jspecify.annotations.Nullable;
import sadvise.estimate.Resource;
import sadvise.estimate.evidence.Forecast;
import sadvise.estimate.evidence.RequestEvidence;
import sadvise.estimate.evidence.RequestReductions;
import sadvise.estimate.evidence.ResourceHistory;
import sadvise.estimate.evidence.TrackRecord;
import sadvise.estimate.evidence.UsageEvidence;
import sadvise.estimate.similar.JobFamily;
import sadvise.estimate.similar.RequestedSize;
import sadvise.job.Caution;

/** Chooses a cut of one resource, by weighing what each candidate saves against its {@link RiskModel}. */
public final class Estimator {
    /** The shares of the request that are tried. */
    private static final double[] SHARES = {0.05, 0.1, 0.14, 0.18, 0.22, 0.27, 0.33, 0.4, 0.47, 0.54, 0.6, 0.67, 0.74};

    private static final double LARGEST_SHARE = 0.8;

    /** A request under this share of the advice was not made by following it. */
    private static final double FOLLOWED = 0.6;

    /** The cuts of other jobs that stand in for a job's own track record. */
    private static final int TRIES_FOR_A_RECORD = 5;

    /** A user with this many runs pays a stance's cost for a killed job as it stands. */
    private static final int USUAL_RUNS = 40;

    private static final int FEW_RUNS = 10;
    private static final int MANY_RUNS = 10_000;
    private static final double EXPOSURE_POWER = 0.3;

    /** The margin over needs that are too old, or too unlike, to start from. */
    private static final double FAR_MARGIN = 1.1;

    /** This many runs, this far under the request, earn a cut to half at any caution. */
    private static final int PLAIN_RUNS = 5;

    private static final double PLAIN_EXCESS = 10;

    private static final double SMALLEST_MIB = 100;
    private static final double SMALLEST_SECONDS = 300;
    private static final double FREED_MIB = 1024;
    private static final double FREED_SECONDS = 900;
    private static final double FREED_CPU_SECONDS = 7200;
    private static final double MODEST_SECONDS = 3600;
    private static final double BRIEF_SECONDS = 60;

    /** The use under which a track record is kept, whatever a user's own threshold. */
    private static final double USUAL_OVER = 0.5;

    private final JobFamily family;
    private final ResourceHistory ledger;
    private final Resource resource;
    private final RequestedSize ask;
    private final RequestReductions descent;

    public Estimator(JobFamily family, Resource resource, RequestedSize ask) {
        this.family = family;
        this.resource = resource;
        this.ask = ask;
        ledger = family.history(resource);
        descent = RequestReductions.of(family, resource, ask);
    }

    /** What a past run would have been told under default settings, had no track record held advice back. */
    public Forecast forecast() {
        CautionParameters stance = CautionParameters.of(Caution.NORMAL);
        RequestEvidence outlook = outlook(stance, USUAL_OVER);
        // A run that is read late would be judged on runs that ended after it was submitted.
        if (outlook == null || outlook.near().lastEnd() > ask.at()) {
            return Forecast.NONE;
        }
        return new Forecast(outlook.near().largest(), choose(outlook, stance, USUAL_OVER));
    }

    public @Nullable Estimate cut(Caution caution, double over) {
        TrackRecord record = ledger.trackRecord();

        boolean unproven = record.tried() == 0 && ledger.habits.cutsTried() < TRIES_FOR_A_RECORD;
        CautionParameters stance = unproven ? CautionParameters.of(caution).unproven() : CautionParameters.of(caution);
        RequestEvidence outlook = record.isBad() ? null : outlook(stance, over);
        double amount = outlook == null ? 0 : choose(outlook, stance, over);
        if (outlook == null || amount == 0) {
            return null;
        }
        UsageEvidence near = outlook.near();
        double risk = new RiskModel(outlook).above(amount);
        return new Estimate(
                amount,
                near.floor(),
                near.typical(),
                near.runs(),
                outlook.scaled() != null,
                risk,
                record,
                EstimateExplanation.of(outlook, caution, stance, amount, risk));
    }

    /** A request that has just been lowered is judged as the one before it was, so that following advice ends it. */
    private @Nullable RequestEvidence outlook(CautionParameters stance, double over) {
        RequestEvidence before =
                descent.isFresh() ? RequestEvidence.of(ledger, ask.with(resource, descent.from())) : null;
        double advised = before == null || before.near().floor() >= over * before.asked() ? 0 : best(before, stance);
        // A user who went well below that advice did so on their own.
        return advised > 0 && ask.amount(resource) >= FOLLOWED * advised ? before : RequestEvidence.of(ledger, ask);
    }

    /** The cut to advise, or 0. */
    private double choose(RequestEvidence outlook, CautionParameters stance, double over) {
        UsageEvidence near = outlook.near();
        double asked = ask.amount(resource);
        if (near.floor() >= over * asked || near.runs() < stance.fewestRuns() || mustStand()) {
            return 0;
        }
        double best = best(outlook, stance);
        return isWorthwhile(asked, best, near) ? best : 0;
    }

    /** The candidate that gains most, or 0. */
    private double best(RequestEvidence outlook, CautionParameters stance) {
        UsageEvidence near = outlook.near();
        double least = least(outlook, stance);
        double killCost = stance.killCost() * exposure();
        RiskModel risk = new RiskModel(outlook);
        double best = 0;
        double bestGain = 0;
        double tried = 0;
        for (double share : SHARES) {
            double amount = resource.roundUp(Math.max(share * outlook.asked(), least));
            if (amount > tried && isWorthwhile(outlook.asked(), amount, near)) {
                double chance = risk.above(amount);
                double gain = 1 - amount / outlook.asked() - killCost * chance;
                if (gain > bestGain && chance <= stance.mostRisk()) {
                    best = amount;
                    bestGain = gain;
                }
            }
            tried = amount;
        }
        if (best == 0
                && ask.isNamed()
                && near.weight() >= PLAIN_RUNS
                && outlook.asked() > PLAIN_EXCESS * Math.max(outlook.family(), near.floor())) {
            best = resource.roundUp(Math.max(least, outlook.asked() / 2));
        }
        return best;
    }

    private boolean mustStand() {
        boolean justRaised =
                ledger.largestAsked() > 0 && ask.amount(resource) > ledger.largestAsked() * RequestedSize.SAME;
        return justRaised
                || descent.isDone()
                || ledger.inputs.isWellBeyond(ask)
                || ledger.kills.unanswered(ask) != null
                || family.cuts.unanswered(resource) != null;
    }

    /** What no cut goes below, whatever its risk. */
    private double least(RequestEvidence outlook, CautionParameters stance) {
        double far = !ask.isNamed()
                ? 0
                : descent.steps() > 0 ? outlook.family() : outlook.near().largestEver();
        double seen = Math.max(outlook.near().floor() * stance.margin(), far * FAR_MARGIN);
        double fixed = Math.max(
                resource == Resource.MEMORY ? SMALLEST_MIB : SMALLEST_SECONDS, stance.deepest() * outlook.asked());
        return Math.max(Math.max(seen, fixed), 2 * family.cuts.highestFatal(resource));
    }

    /** One wrong guess kills every like job in flight, and one rate of risk costs a heavy user more jobs. */
    private double exposure() {
        double inFlight = ask.tasks() + (double) ledger.all.open();
        double use = (FEW_RUNS + Math.min(ledger.habits.runs(), MANY_RUNS)) / (double) (FEW_RUNS + USUAL_RUNS);
        return Math.pow(inFlight * use, EXPOSURE_POWER);
    }

    private boolean isWorthwhile(double asked, double amount, UsageEvidence near) {
        double freed = asked - amount;
        if (amount > LARGEST_SHARE * asked) {
            return false;
        }
        if (resource == Resource.MEMORY) {
            return freed >= FREED_MIB;
        }
        return freed >= FREED_SECONDS
                && freed * Math.max(1, ask.cpus()) >= FREED_CPU_SECONDS
                && (asked > MODEST_SECONDS || near.floor() >= BRIEF_SECONDS);
    }
}
