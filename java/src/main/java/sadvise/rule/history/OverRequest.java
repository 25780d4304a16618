package sadvise.rule.history;

import java.util.List;
import java.util.stream.Stream;
import sadvise.estimate.Resource;
import sadvise.estimate.choice.Estimate;
import sadvise.estimate.choice.EvidenceText;
import sadvise.estimate.choice.Sizing;
import sadvise.estimate.evidence.TrackRecord;
import sadvise.rule.Finding;
import sadvise.rule.Rule;
import sadvise.rule.Severity;

/** The rules mem-over and time-over: similar runs used far less than is asked for. */
record OverRequest(String name, Resource resource) implements Rule<HistoryRuleInputs> {
    private static final double VERY_LOW_USE = 0.2;

    /** Unused time is handed back when the job ends, so it costs less than unused memory or CPUs. */
    private static final double TIME_COST = 0.6;

    @Override
    public List<Finding> check(HistoryRuleInputs past) {
        Sizing.Cut cut = past.sizing().cut(resource);
        return Stream.concat(
                        Stream.ofNullable(cut).map(each -> finding(past, each)),
                        ArraySplit.of(name, past, resource).stream())
                .toList();
    }

    private Finding finding(HistoryRuleInputs past, Sizing.Cut cut) {
        Estimate estimate = cut.estimate();
        String largest = resource.format(estimate.largest());
        String pointTo = EvidenceText.lastRuns(estimate.runs())
                + (estimate.runs() == 1 ? " points to " : " point to ")
                + largest;
        String evidence = switch (estimate.source()) {
            case ENDED_RUNS -> EvidenceText.needed(estimate.runs(), resource, estimate.largest());
            case SCALED_TO_INPUT -> "at this size of input, " + pointTo;
            case SCALED_TO_CPUS -> "on these CPUs and nodes, " + pointTo;
            case RUNNING_JOB -> "your longest run is still going, after " + largest;
        };
        String message = HistoryMessages.asked(past.jobOnCluster(), resource) + "; " + evidence;
        double used = estimate.largest() / resource.asked(past.effective());
        double cost = (resource == Resource.TIME ? TIME_COST : used < VERY_LOW_USE ? 0.9 : 0.8) * (1 - used);
        TrackRecord record = estimate.record();
        return Finding.of(name, Severity.WARNING, HistoryMessages.topic(resource), message, cost, cut.change())
                .basedOn(new Finding.Basis(
                        estimate.runs(), record.held(), record.tried(), cut.steps(), estimate.risk()));
    }
}
