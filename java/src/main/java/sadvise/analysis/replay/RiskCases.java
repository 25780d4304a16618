package sadvise.analysis.replay;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import sadvise.cluster.Cluster;
import sadvise.cluster.EffectiveRequest;
import sadvise.estimate.Resource;
import sadvise.estimate.SimilarRuns;
import sadvise.estimate.choice.CandidateCut;
import sadvise.estimate.choice.RiskWeights;
import sadvise.history.ResourceAmounts;
import sadvise.history.Run;
import sadvise.job.Submission;

/**
 * A sample of the cuts that one log's jobs could have been given, each with whether it was too small. A user's part
 * grows with the square root of their jobs, so that a few heavy users do not decide a fit.
 *
 * @param log its name
 */
public record RiskCases(String log, List<Case> cases) {
    /** A user with no more jobs than the square of this has every cut in the sample. */
    private static final double SAMPLING = 8;

    /** One cut of one job. */
    static final class Case {
        final Resource resource;
        final float[] features;
        final boolean tooSmall;

        Case(Resource resource, float[] features, boolean tooSmall) {
            this.resource = resource;
            this.features = features;
            this.tooSmall = tooSmall;
        }
    }

    /** The same log always gives the same sample. */
    public static RiskCases of(String name, List<Run> log, Cluster cluster) {
        Map<String, Long> jobs = log.stream().collect(Collectors.groupingBy(Run::user, Collectors.counting()));
        Random random = new Random(0);
        List<Case> cases = new ArrayList<>();
        LogTimeline.walk(log, cluster.accounting(), past -> {
            Submission submission = past.submission();
            double kept = SAMPLING
                    / Math.sqrt(jobs.getOrDefault(submission.user().name(), 1L).doubleValue());
            SimilarRuns similar =
                    past.known().similarTo(submission, EffectiveRequest.of(submission.request(), cluster));
            for (Resource resource : Resource.ALL) {
                List<CandidateCut> cuts = similar.candidateCuts(resource);
                for (Run run : past.runs()) {
                    ReplayOutcome outcome = ReplayOutcome.of(run, resource, ResourceAmounts.NONE);
                    for (CandidateCut cut : cuts) {
                        if (outcome != null && random.nextDouble() < kept) {
                            cases.add(new Case(resource, cut.features().get(), outcome.needed() > cut.amount()));
                        }
                    }
                }
            }
        });
        return new RiskCases(name, cases);
    }

    /** What some weights predict for these cuts, against what happened. */
    RiskTable judgedBy(RiskWeights weights) {
        RiskTable table = new RiskTable();
        cases.forEach(each -> table.add(weights.risk(each.features), each.tooSmall));
        return table;
    }
}
