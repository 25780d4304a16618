package sadvise.analysis.job;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import sadvise.estimate.Resource;
import sadvise.estimate.evidence.RunValidity;
import sadvise.history.Run;
import sadvise.history.RunState;
import sadvise.job.Change;
import sadvise.job.Durations;
import sadvise.job.InputException;
import sadvise.job.Rounding;
import sadvise.rule.FindingTopic;
import sadvise.rule.JobOnCluster;

/** Sizes a full run from a test on part of its data, on the assumption that need grows in step with the data. */
final class FullRunExtrapolation {
    private FullRunExtrapolation() {}

    static List<NextRunSuggestion> of(ReviewedJob subject, JobOnCluster jobOnCluster, double scale)
            throws InputException {
        Run run = subject.run();
        Duration took = subject.totalElapsed();
        if (!subject.hasEnded() || (subject.state() != RunState.COMPLETED && subject.state() != RunState.UNKNOWN)) {
            throw new InputException("--scale needs a test that completed, and job " + subject.id() + " is "
                    + subject.state() + "; without --scale, sadvise says what to change");
        }
        String factor = " times " + plain(scale) + ", plus 30%, rounded up";
        double peak = subject.highestPeak();
        boolean sampled = run.elapsed() == null
                ? peak > 0
                : RunValidity.measuresNeed(
                        run, Resource.MEMORY, jobOnCluster.cluster().accounting());
        return List.of(
                sampled
                        ? NextRunSuggestion.of(
                                FindingTopic.MEMORY,
                                jobOnCluster.effective().memoryAtLeast(Resource.memory(peak * scale * NextRun.MARGIN)),
                                "the peak of " + Resource.MEMORY.format(peak) + factor)
                        : NextRunSuggestion.keep(
                                FindingTopic.MEMORY,
                                "unknown, as "
                                        + (peak > 0
                                                ? "the test was too short for its peak to be trusted; run a longer one"
                                                : "the test's peak is not on record")),
                took == null || took.isZero()
                        ? NextRunSuggestion.keep(FindingTopic.TIME, "unknown, as the test has no run time on record")
                        : NextRunSuggestion.of(
                                FindingTopic.TIME,
                                new Change.OfTime(
                                        Rounding.up(Resource.time((double) took.toSeconds() * scale * NextRun.MARGIN))),
                                Durations.format(took) + factor));
    }

    static String assumption(double scale) {
        return "This assumes that memory and time grow linearly with the data, here " + plain(scale)
                + " times the test's. A program that streams its input needs less memory, and one that compares all pairs needs far more time.";
    }

    private static String plain(double scale) {
        return BigDecimal.valueOf(scale).stripTrailingZeros().toPlainString();
    }
}
