package sadvise.rule;

import sadvise.job.Caution;

/** The settings that move rules. */
public record Tuning(Caution caution, Thresholds thresholds) {
    public static final Tuning DEFAULT = new Tuning(Caution.NORMAL, Thresholds.DEFAULT);
}
