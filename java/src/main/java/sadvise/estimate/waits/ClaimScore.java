package sadvise.estimate.waits;

import org.jspecify.annotations.Nullable;

/** In how many cases a claim was made, and in how many it held. */
public record ClaimScore(long cases, long held) {
    public static final ClaimScore NONE = new ClaimScore(0, 0);

    ClaimScore plus(ClaimScore other) {
        return new ClaimScore(cases + other.cases, held + other.held);
    }

    /** Null with no cases. */
    public @Nullable Double share() {
        return cases == 0 ? null : held / (double) cases;
    }
}
