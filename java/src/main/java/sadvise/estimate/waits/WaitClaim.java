package sadvise.estimate.waits;

import java.util.Set;

/** A kind of statement about waits, which the backtest scores. */
public enum WaitClaim {
    /** A job of this size starts within the stated time. */
    WITHIN,
    /** The same, for a job that did not start at once. */
    WITHIN_IF_QUEUED,
    /** The same, for a size or partition that is called faster. */
    WITHIN_IF_FASTER,
    /** The smaller size starts sooner. */
    FASTER_SIZE,
    /** The same size starts sooner in the other partition. */
    FASTER_PARTITION,
    /** The wait is at most twice the stated time. Scored for comparison, as are the next two. */
    WITHIN_TWICE,
    /** The wait is between half and twice the stated time. */
    NEAR_STATED,
    /** The wait is between half and twice the median. */
    NEAR_MEDIAN;

    /** Whether sadvise ever makes this claim. */
    public boolean isMade() {
        return compareTo(WITHIN_TWICE) < 0;
    }

    /** Whether neither this nor any claim that is made in the same sentence is withheld. */
    boolean survives(Set<WaitClaim> withheld) {
        return !withheld.contains(WITHIN)
                && !withheld.contains(this)
                && !((this == FASTER_SIZE || this == FASTER_PARTITION) && withheld.contains(WITHIN_IF_FASTER));
    }
}
