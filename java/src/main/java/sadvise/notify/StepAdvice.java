package sadvise.notify;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import sadvise.engine.Advice;
import sadvise.job.Change;
import sadvise.job.Memory;
import sadvise.job.MemoryRequest;
import sadvise.rule.Finding;
import sadvise.script.workflow.StepResource;
import sadvise.script.workflow.WorkflowEngine;
import sadvise.script.workflow.WorkflowStep;

/**
 * The advice on one step of a workflow, in its engine's terms. It is part of the inbox's stored format.
 *
 * @param settings those that the export makes, such as {@code mem_mb=800}
 * @param reasons a clause for each finding, with any option that the export does not set
 * @param cost that of its costliest finding
 * @param applied the options that sadvise set on its jobs
 */
public record StepAdvice(String name, List<String> settings, List<String> reasons, double cost, List<String> applied) {
    private static final int LONGEST_NAME = 200;

    private record Amount(StepResource resource, long amount) {}

    /** Empty when none of the findings is of use to the workflow's author, and nothing was changed. */
    public static Optional<StepAdvice> of(
            WorkflowStep step, Advice advice, List<Finding> findings, List<Change> changed) {
        WorkflowEngine engine = step.engine();
        List<Finding> useful = findings.stream()
                // The lines of a generated script are not the author's.
                .filter(finding -> finding.line() == null)
                .filter(finding ->
                        engine != WorkflowEngine.DASK || !finding.rule().equals("time-over"))
                .limit(Advice.MOST_AT_SUBMISSION)
                .toList();
        List<String> settings = new ArrayList<>();
        List<String> reasons = new ArrayList<>();
        for (Finding finding : useful) {
            List<String> byHand = new ArrayList<>();
            for (Change change : finding.suggest()) {
                Optional<Amount> amount = amountOf(change, engine, advice);
                (amount.filter(known -> engine.exports(known.resource)).isPresent() ? settings : byHand)
                        .add(amount.map(known -> engine.setting(known.resource, known.amount))
                                .orElse(change.option().toString()));
            }
            reasons.add(finding.topic().label() + ": " + finding.message()
                    + (byHand.isEmpty() ? "" : "; set " + String.join(" ", byHand) + " yourself"));
        }
        List<String> applied =
                changed.stream().map(change -> change.option().toString()).toList();
        return reasons.isEmpty() && applied.isEmpty()
                ? Optional.empty()
                : Optional.of(new StepAdvice(
                        step.name().substring(0, Math.min(step.name().length(), LONGEST_NAME)),
                        settings.stream().distinct().toList(),
                        reasons,
                        useful.stream().mapToDouble(Finding::cost).max().orElse(1),
                        applied));
    }

    private static Optional<Amount> amountOf(Change change, WorkflowEngine engine, Advice advice) {
        if (change instanceof Change.OfMemory of) {
            if (of.memory().kind() == MemoryRequest.Kind.PER_CPU && engine.exports(StepResource.MEMORY_PER_CPU)) {
                return Optional.of(new Amount(
                        StepResource.MEMORY_PER_CPU, of.memory().amount().mib()));
            }
            Memory perNode =
                    advice.jobOnCluster().with(advice.changes()).effective().memoryPerNode();
            return Optional.ofNullable(perNode).map(memory -> new Amount(StepResource.MEMORY, memory.mib()));
        }
        if (change instanceof Change.OfTime of) {
            Duration asked = advice.jobOnCluster().effective().time();
            long minutes = of.limit().toMinutes();
            boolean cut = asked != null && of.limit().compareTo(asked) < 0;
            return Optional.of(new Amount(StepResource.TIME, cut ? engine.limitFor(minutes) : minutes));
        }
        return change instanceof Change.OfCount of && of.what() == Change.Count.CPUS_PER_TASK
                ? Optional.of(new Amount(StepResource.CPUS, of.count()))
                : Optional.empty();
    }
}
