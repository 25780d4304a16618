package sadvise.engine;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import sadvise.cluster.Cluster;
import sadvise.estimate.UserHistory;
import sadvise.job.Change;
import sadvise.rule.Finding;
import sadvise.rule.JobOnCluster;
import sadvise.rule.Rule;
import sadvise.rule.Severity;
import sadvise.rule.cluster.ClusterRuleInputs;
import sadvise.rule.cluster.ClusterRules;
import sadvise.rule.cluster.PartitionFaster;
import sadvise.rule.history.HistoryRuleInputs;
import sadvise.rule.history.HistoryRules;
import sadvise.rule.profile.ProfileRule;
import sadvise.rule.script.ScriptRuleInputs;
import sadvise.rule.script.ScriptRules;
import sadvise.rule.script.StepRequests;
import sadvise.script.submit.SbatchReading;

/** Runs every rule on a job. A rule that throws is skipped, and named among the faults. */
final class RuleEvaluator {
    private final Job job;
    private final Context context;
    private final Purpose purpose;
    private final Set<String> faults = new LinkedHashSet<>();
    private @Nullable StepRequests steps;

    RuleEvaluator(Job job, Context context, Purpose purpose) {
        this.job = job;
        this.context = context;
        this.purpose = purpose;
    }

    /** @param request the job's own, or the same after some changes */
    List<Finding> findings(JobOnCluster request, Set<String> muted) {
        Set<String> skipped = new HashSet<>(muted);
        if (context.coverage() != Context.Coverage.COMPLETE) {
            // With no history in sight, every job looks like a first run.
            skipped.addAll(List.of("first-run-large", ProfileRule.NAME));
        }
        if (purpose.kind() == Purpose.Kind.REPLAY) {
            skipped.add("request-unfit");
        }
        UserHistory history = context.history();
        SbatchReading script = job.script();
        boolean runsHere = request.cluster().isSoleTargetOf(request.request());
        List<Finding> found = new ArrayList<>();
        if (script != null) {
            JobOnCluster target =
                    runsHere ? request : JobOnCluster.of(request.submission(), Cluster.UNKNOWN, request.ruleSettings());
            found.addAll(runOrSkip("the script rules", () -> {
                var inputs = new ScriptRuleInputs(target, script, context.scripts(), purpose.isAcceptedBySlurm());
                return run(ScriptRules.ALL, inputs, skipped);
            }));
        }
        if (!runsHere) {
            // Another cluster has other nodes and other accounting.
            return FindingReconciler.reconcile(found, request.effective());
        }
        if (!skipped.contains(ProfileRule.NAME)) {
            found.addAll(runOrSkip(
                    "rule " + ProfileRule.NAME, () -> ProfileRule.check(context.profiles(), request, history)));
        }
        found.addAll(runOrSkip("the history rules", () -> {
            HistoryRuleInputs inputs = HistoryRuleInputs.of(request, history);
            return run(HistoryRules.applicableTo(inputs), inputs, skipped).stream()
                    .map(inputs::withSource)
                    .toList();
        }));
        if (!request.cluster().nodes().isEmpty()
                || !request.cluster().partitions().isEmpty()) {
            found.addAll(runOrSkip(
                    "the cluster rules",
                    () -> run(
                            ClusterRules.ALL,
                            ClusterRuleInputs.of(
                                    request, history.memoryFloor(request.submission(), request.effective())),
                            skipped)));
        }
        return FindingReconciler.reconcile(found, request.effective()).stream()
                .map(finding -> safeForSteps(finding, request))
                .toList();
    }

    /** Why some changes could break one of the job's commands; empty if they could not. */
    Optional<String> conflictWithSteps(List<Change> changes, JobOnCluster request) {
        if (changes.isEmpty()) {
            return Optional.empty();
        }
        steps = steps != null
                ? steps
                : StepRequests.of(job.submission().commands(), context.scripts().programs());
        return steps.conflictWith(changes, request);
    }

    /** An option that would break a step moves into the message, so that nothing sets it. An error's job cannot run as it is. */
    private Finding safeForSteps(Finding finding, JobOnCluster request) {
        return conflictWithSteps(finding.suggest(), request)
                .filter(conflict -> finding.severity() != Severity.ERROR)
                .map(conflict -> finding.suggesting(List.of())
                        .withHasEdit(false)
                        .withMessage(finding.message() + "; " + conflict + " before you ask for "
                                + Change.options(finding.suggest())))
                .orElse(finding);
    }

    /** The finding for a faster partition, which must suit the job after the other findings' changes too. */
    List<Finding> fasterPartition(JobOnCluster request, List<Finding> others) {
        return runOrSkip(
                "rule " + PartitionFaster.NAME,
                () -> PartitionFaster.check(request, Advice.changesOf(others), context.waits()));
    }

    List<String> faults() {
        return List.copyOf(faults);
    }

    private <I> List<Finding> run(List<? extends Rule<I>> rules, I inputs, Set<String> skipped) {
        List<Finding> found = new ArrayList<>();
        for (Rule<I> rule : rules) {
            if (!skipped.contains(rule.name())) {
                found.addAll(runOrSkip("rule " + rule.name(), () -> rule.check(inputs)));
            }
        }
        return found;
    }

    private List<Finding> runOrSkip(String what, Supplier<List<Finding>> check) {
        try {
            return check.get();
        } catch (RuntimeException e) {
            faults.add("skipped " + what + ": " + FailureSummary.describe(e));
            return List.of();
        }
    }
}
