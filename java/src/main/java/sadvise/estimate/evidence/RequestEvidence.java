package sadvise.estimate.evidence;

import org.jspecify.annotations.Nullable;
import sadvise.estimate.Resource;
import sadvise.estimate.similar.RequestedSize;

/**
 * Everything that bears on one request for one resource.
 *
 * @param near the closest runs that measured a need
 * @param likeness how close they are
 * @param family the most that any run of the family has needed
 * @param scaled the need at this request's input, when need has followed input
 */
public record RequestEvidence(
        ResourceHistory ledger,
        RequestedSize ask,
        UsageEvidence near,
        Likeness likeness,
        double family,
        InputTrend.@Nullable Scaled scaled) {

    /** The circles, closest first. */
    public enum Likeness {
        SAME_FORM("the same name, CPUs and request"),
        SAME_REQUEST("the same request"),
        FAMILY("another request");

        public final String description;

        Likeness(String description) {
            this.description = description;
        }
    }

    /** Null when no run of the family has measured a need. */
    public static @Nullable RequestEvidence of(ResourceHistory ledger, RequestedSize ask) {
        UsageEvidence all = ledger.all.evidenceFor(ask);
        UsageEvidence form = ledger.sameForm(ask).evidenceFor(ask);
        UsageEvidence request = form != null ? form : ledger.sameRequest(ask).evidenceFor(ask);
        UsageEvidence near = request != null ? request : all;
        if (near == null) {
            return null;
        }
        Likeness likeness =
                form != null ? Likeness.SAME_FORM : request != null ? Likeness.SAME_REQUEST : Likeness.FAMILY;
        InputTrend.Scaled scaled = ledger.inputs.at(ask);
        if (scaled != null) {
            UsageEvidence whole = all == null ? near : all;
            UsageEvidence moved = new UsageEvidence(
                    scaled.runs(),
                    Math.min(whole.weight(), scaled.runs()),
                    whole.batches(),
                    scaled.largest(),
                    scaled.largest(),
                    scaled.typical(),
                    0,
                    whole.lastEnd(),
                    whole.edited());
            return new RequestEvidence(ledger, ask, moved, likeness, scaled.largest(), scaled);
        }
        return new RequestEvidence(ledger, ask, near, likeness, (all == null ? near : all).largestEver(), null);
    }

    public Resource resource() {
        return ledger.resource;
    }

    public double asked() {
        return ask.amount(resource());
    }
}
