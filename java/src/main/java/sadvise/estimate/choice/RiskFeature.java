package sadvise.estimate.choice;

import java.util.List;
import java.util.Locale;

/** The terms of the {@link RiskModel}. None depends on earlier advice, so a fit does not depend on the weights in use. */
public enum RiskFeature {
    /** Always 1. */
    INTERCEPT,
    /** The logarithm of the number of batches that the compared runs were submitted in. */
    BATCHES,
    /** The logarithm of the number of compared runs. */
    RUNS,
    /** The logarithm of their largest need over their typical one. */
    SPREAD,
    /** The logarithm of how often this job has needed twice its earlier peak. */
    SURPRISES,
    /** The logarithm of how often the user's jobs have lately used a good part of their request. */
    USER_GOOD_USE,
    /** 1 if the job has no name, so that the compared runs may be other work. */
    NO_NAME,
    /** 1 if no run had this very name, CPUs and request. */
    NEW_SAMPLE,
    /** 1 if the compared runs made another request. */
    OTHER_REQUEST,
    /** 1 for a cut of time when the compared runs were so brief that they may have been tests. */
    BRIEF_RUNS,
    /** The logarithm of the cut as a share of the request. */
    SHARE_OF_REQUEST,
    /** The logarithm of the cut over the largest need. */
    HEADROOM,
    /** The logarithm of how often any of the user's jobs has used more than this share of its request. */
    USER_ABOVE_SHARE,
    /** How much of the cut the oldest compared run in flight has used. */
    RUNNING,
    /** The same for any run of the family. */
    FAMILY_RUNNING;

    public static final List<RiskFeature> ALL = List.of(values());

    /** Its name in the file of weights. */
    public String key() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** Its place in an array of features or of weights. Files name features, so the order is free. */
    @SuppressWarnings("EnumOrdinal")
    int index() {
        return ordinal();
    }
}
