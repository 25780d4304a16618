package sadvise.analysis.job;

import java.time.Duration;
import java.util.List;
import sadvise.estimate.Resource;
import sadvise.estimate.choice.LinearScaling;
import sadvise.estimate.evidence.RunValidity;
import sadvise.history.Run;
import sadvise.history.RunState;
import sadvise.job.Durations;
import sadvise.job.InputException;
import sadvise.rule.FindingTopic;
import sadvise.rule.JobOnCluster;

/** The request for a full run, from a test on part of its data. */
final class FullRunExtrapolation {
    private FullRunExtrapolation() {}

    static List<NextRunSuggestion> of(ReviewedJob job, JobOnCluster request, LinearScaling scaling)
            throws InputException {
        Run run = job.run();
        Duration took = job.totalElapsed();
        if (!job.hasEnded() || (job.state() != RunState.COMPLETED && job.state() != RunState.UNKNOWN)) {
            throw new InputException("--scale needs a test that completed, and job " + job.id() + " is " + job.state()
                    + "; without --scale, sadvise says what to change");
        }
        double peak = job.highestPeak();
        boolean sampled = run.elapsed() == null
                ? peak > 0
                : RunValidity.measuresNeed(
                        run, Resource.MEMORY, request.cluster().accounting());
        return List.of(
                sampled
                        ? NextRunSuggestion.of(
                                FindingTopic.MEMORY,
                                scaling.change(Resource.MEMORY, peak, request.effective()),
                                "the peak of " + Resource.MEMORY.format(peak) + " " + scaling.describe())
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
                                scaling.change(Resource.TIME, (double) took.toSeconds(), request.effective()),
                                Durations.format(took) + " " + scaling.describe()));
    }

    static String assumption(LinearScaling scaling) {
        return "This assumes that memory and time grow linearly with the data, here " + scaling.factorText()
                + " times the test's. A program that streams its input needs less memory, and one that compares all pairs needs far more time.";
    }
}
