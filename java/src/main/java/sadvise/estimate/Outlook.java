package sadvise.estimate;

import org.jspecify.annotations.Nullable;

/**
 * Everything that bears on one request for one resource.
 *
 * @param near the closest runs that measured a need
 * @param likeness how close they are
 * @param family the most that any run of the family has needed
 * @param scaled the need at this request's input, when need has followed input
 */
record Outlook(
        Ledger ledger, Ask ask, Evidence near, Likeness likeness, double family, InputTrend.@Nullable Scaled scaled) {

    /** The circles, closest first. */
    enum Likeness {
        SAME_FORM("the same name, CPUs and request"),
        SAME_REQUEST("the same request"),
        FAMILY("another request");

        final String description;

        Likeness(String description) {
            this.description = description;
        }
    }

    /** Null when no run of the family has measured a need. */
    static @Nullable Outlook of(Ledger ledger, Ask ask) {
        Evidence all = ledger.all.evidenceFor(ask);
        Evidence form = ledger.sameForm(ask).evidenceFor(ask);
        Evidence request = form != null ? form : ledger.sameRequest(ask).evidenceFor(ask);
        Evidence near = request != null ? request : all;
        if (near == null) {
            return null;
        }
        Likeness likeness =
                form != null ? Likeness.SAME_FORM : request != null ? Likeness.SAME_REQUEST : Likeness.FAMILY;
        InputTrend.Scaled scaled = ledger.inputs.at(ask);
        if (scaled != null) {
            Evidence whole = all == null ? near : all;
            Evidence moved = new Evidence(
                    scaled.runs(),
                    Math.min(whole.weight(), scaled.runs()),
                    whole.batches(),
                    scaled.largest(),
                    scaled.largest(),
                    scaled.typical(),
                    0,
                    whole.lastEnd(),
                    whole.edited());
            return new Outlook(ledger, ask, moved, likeness, scaled.largest(), scaled);
        }
        return new Outlook(ledger, ask, near, likeness, (all == null ? near : all).largestEver(), null);
    }

    Resource resource() {
        return ledger.resource;
    }

    double asked() {
        return ask.amount(resource());
    }
}
