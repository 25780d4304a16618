package sadvise.rule;

import sadvise.job.Caution;

/**
 * The settings that tune the rules.
 *
 * @param timeGuarded whether the guard is promised to restore a time limit that was cut too far, which allows a bolder cut
 */
public record RuleSettings(Caution caution, Thresholds thresholds, boolean timeGuarded) {
    public static final RuleSettings DEFAULT = new RuleSettings(Caution.NORMAL, Thresholds.DEFAULT);

    public RuleSettings(Caution caution, Thresholds thresholds) {
        this(caution, thresholds, false);
    }

    public RuleSettings withTimeGuarded(boolean guarded) {
        return new RuleSettings(caution, thresholds, guarded);
    }
}
