package sadvise.engine;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import sadvise.estimate.UserHistory;
import sadvise.rule.Finding;
import sadvise.rule.JobOnCluster;
import sadvise.rule.Rule;
import sadvise.rule.RuleNames;
import sadvise.rule.cluster.ClusterRuleInputs;
import sadvise.rule.cluster.ClusterRules;
import sadvise.rule.history.HistoryRuleInputs;
import sadvise.rule.history.HistoryRules;
import sadvise.rule.profile.ProfileRule;
import sadvise.rule.script.ScriptRuleInputs;
import sadvise.rule.script.ScriptRules;
import sadvise.script.submit.SbatchReading;

/** Judges one request by every rule. */
public final class RuleRunner {

    private final Consumer<String> faults;

    /** Makes an advisor that reports a rule that throws, and goes on without it. */
    public RuleRunner(Consumer<String> faults) {
        this.faults = faults;
    }

    public static List<String> ruleNames() {
        return RuleNames.ALL;
    }

    /** The rules to mute where history could not be read: with none in sight, every job looks like a first run. */
    public static Set<String> withoutHistory(Set<String> muted) {
        return Stream.concat(muted.stream(), Stream.of("first-run-large", ProfileRule.NAME))
                .collect(Collectors.toSet());
    }

    /** Advice on a request, from the cluster and the user's history. */
    public Advice advise(JobOnCluster jobOnCluster, UserHistory history, Set<String> muted) {
        return advise(jobOnCluster, history, muted, RuleInputs.NONE);
    }

    /** The same, with what the script and colleagues' profiles add. */
    public Advice advise(JobOnCluster jobOnCluster, UserHistory history, Set<String> muted, RuleInputs papers) {
        List<Finding> findings = new ArrayList<>();
        SbatchReading script = papers.script();
        if (script != null) {
            findings.addAll(onScript(ScriptRuleInputs.of(jobOnCluster, script, papers.settings())));
            findings.removeIf(finding -> muted.contains(finding.rule()));
        }
        try {
            findings.addAll(
                    muted.contains(ProfileRule.NAME)
                            ? List.of()
                            : ProfileRule.check(papers.profiles(), jobOnCluster, history));
        } catch (RuntimeException e) {
            report("rule " + ProfileRule.NAME, e);
        }
        run("history", HistoryRules::applicableTo, () -> HistoryRuleInputs.of(jobOnCluster, history), muted, findings);
        if (!jobOnCluster.cluster().nodes().isEmpty()
                || !jobOnCluster.cluster().partitions().isEmpty()) {
            run(
                    "cluster",
                    fit -> ClusterRules.ALL,
                    () -> ClusterRuleInputs.of(
                            jobOnCluster, history.memoryFloor(jobOnCluster.submission(), jobOnCluster.effective())),
                    muted,
                    findings);
        }
        return new Advice(jobOnCluster, FindingReconciler.reach(findings, jobOnCluster.effective()));
    }

    private List<Finding> onScript(ScriptRuleInputs context) {
        List<Finding> findings = new ArrayList<>();
        run("script", any -> ScriptRules.ALL, () -> context, Set.of(), findings);
        return findings;
    }

    private <C> void run(
            String kind,
            Function<C, List<Rule<C>>> rules,
            Supplier<C> look,
            Set<String> muted,
            List<Finding> findings) {
        C context;
        try {
            context = look.get();
        } catch (RuntimeException e) {
            report("the " + kind + " rules", e);
            return;
        }
        for (Rule<C> rule : rules.apply(context)) {
            try {
                findings.addAll(muted.contains(rule.name()) ? List.of() : rule.check(context));
            } catch (RuntimeException e) {
                report("rule " + rule.name(), e);
            }
        }
    }

    private void report(String what, RuntimeException failure) {
        faults.accept("skipped " + what + ": " + FailureSummary.describe(failure));
    }
}
