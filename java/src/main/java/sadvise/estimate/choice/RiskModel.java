package sadvise.estimate.choice;

import sadvise.estimate.Resource;
import sadvise.estimate.evidence.RequestEvidence;
import sadvise.estimate.evidence.ResourceHistory;
import sadvise.estimate.evidence.UsageEvidence;
import sadvise.estimate.evidence.UserSizingStats;
import sadvise.estimate.similar.RequestedSize;

/** The chance that a job needs more than an amount: a logistic model of the {@link RiskFeature}s. */
final class RiskModel {
    /** No log shows edits, so this is not fitted: an edit to the script is taken to make the odds this much worse. */
    private static final double EDITED_ODDS = 2.5;

    private static final int MOST_RUNS = 100;
    private static final double BRIEF_SECONDS = 120;

    /** Past this logarithm, what kills a job is that it has become other work, and more headroom barely helps. */
    private static final double MOST_HEADROOM = 3;

    private static final double MOST_SPREAD = 3;

    private final RequestEvidence evidence;
    private final UserSizingStats.Snapshot user;

    /** The features that are the same for every amount. */
    private final float[] base = new float[RiskFeature.ALL.size()];

    RiskModel(RequestEvidence evidence, UserSizingStats.Snapshot user) {
        this.evidence = evidence;
        this.user = user;
        UsageEvidence closest = evidence.closest();
        ResourceHistory history = evidence.history();
        RequestedSize request = evidence.request();
        double spread = Math.log(Math.max(1, closest.largest() / Math.max(1, closest.typical())));
        set(base, RiskFeature.INTERCEPT, 1);
        set(base, RiskFeature.BATCHES, Math.log(closest.batches()));
        set(base, RiskFeature.RUNS, Math.log(Math.min(MOST_RUNS, closest.weight())));
        set(base, RiskFeature.SPREAD, Math.min(MOST_SPREAD, spread));
        set(base, RiskFeature.SURPRISES, Math.log(history.surprisesOverPrior(request)));
        set(base, RiskFeature.USER_GOOD_USE, Math.log(user.goodUseOverPrior()));
        set(base, RiskFeature.NO_NAME, request.isNamed() ? 0 : 1);
        set(base, RiskFeature.NEW_SAMPLE, history.hasMeasured(request) ? 0 : 1);
        set(base, RiskFeature.OTHER_REQUEST, evidence.similarity() == RequestEvidence.Similarity.FAMILY ? 1 : 0);
        set(
                base,
                RiskFeature.BRIEF_RUNS,
                evidence.resource() == Resource.TIME && closest.largest() < BRIEF_SECONDS ? 1 : 0);
    }

    double above(double amount) {
        double risk = RiskWeights.IN_USE.risk(features(amount));
        return evidence.closest().edited() ? EDITED_ODDS * risk / (1 - risk + EDITED_ODDS * risk) : risk;
    }

    float[] features(double amount) {
        UsageEvidence closest = evidence.closest();
        double share = amount / evidence.asked();
        double headroom = Math.log(amount / Math.max(closest.largestEver(), closest.running()));
        float[] features = base.clone();
        set(features, RiskFeature.SHARE_OF_REQUEST, Math.log(share));
        set(features, RiskFeature.HEADROOM, Math.max(-1, Math.min(MOST_HEADROOM, headroom)));
        set(features, RiskFeature.USER_ABOVE_SHARE, Math.log(user.aboveOverPrior(share)));
        set(features, RiskFeature.RUNNING, Math.min(1, closest.running() / amount));
        set(features, RiskFeature.FAMILY_RUNNING, Math.min(1, evidence.familyRunning() / amount));
        return features;
    }

    private static void set(float[] features, RiskFeature feature, double value) {
        features[feature.index()] = (float) value;
    }
}
