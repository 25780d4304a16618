package sadvise.estimate.waits;

import org.jspecify.annotations.Nullable;

/**
 * All that any user may learn of the waits in one size class: three round figures, in minutes.
 *
 * @param atLeast four in five waited this long
 * @param within four in five started within this
 * @param withinIfQueued the same for those that did not start at once; null if too few back it
 */
public record ClassWaits(
        SizeClass size, int atLeast, int within, @Nullable Integer withinIfQueued) {
    /** A wait that is shorter than this is not worth changing a request for. */
    private static final int LONG_WAIT = 10;

    /** Whether the two hardly overlap. A lower median alone comes true too seldom. */
    boolean isMuchFasterThan(ClassWaits other) {
        return other.atLeast >= LONG_WAIT && within <= other.atLeast && 2 * within <= other.within;
    }
}
