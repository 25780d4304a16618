package sadvise.rule;

import sadvise.job.Caution;

/** The settings that tune the rules. */
public record RuleSettings(Caution caution, Thresholds thresholds) {
    public static final RuleSettings DEFAULT = new RuleSettings(Caution.NORMAL, Thresholds.DEFAULT);
}
