package sadvise.estimate.choice;

import java.math.BigDecimal;
import sadvise.cluster.EffectiveRequest;
import sadvise.estimate.Resource;
import sadvise.job.Change;

/** Sizes a run on more data than a test had, assuming that need grows in proportion to the data. */
public record LinearScaling(double factor) {
    private static final int MARGIN_PERCENT = 30;

    /** The option for the full run, from what the test needed. */
    public Change change(Resource resource, double needed, EffectiveRequest request) {
        return resource.changeToAtLeast(request, needed * factor * (1 + MARGIN_PERCENT / 100.0));
    }

    public String factorText() {
        return BigDecimal.valueOf(factor).stripTrailingZeros().toPlainString();
    }

    /** What is done to a measured amount, to follow it in a sentence. */
    public String describe() {
        return "times " + factorText() + ", plus " + MARGIN_PERCENT + "%, rounded up";
    }
}
