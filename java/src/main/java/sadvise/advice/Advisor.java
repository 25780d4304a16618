package sadvise.advice;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import sadvise.estimate.Experience;
import sadvise.rule.Finding;
import sadvise.rule.Rule;
import sadvise.rule.Situation;
import sadvise.rule.cluster.ClusterRules;
import sadvise.rule.cluster.Fit;
import sadvise.rule.history.HistoryRules;
import sadvise.rule.history.Past;

/** Judges one request by every rule. */
public final class Advisor {
    private final Consumer<String> faults;

    /** Makes an advisor that reports a rule that throws, and goes on without it. */
    public Advisor(Consumer<String> faults) {
        this.faults = faults;
    }

    public static List<String> ruleNames() {
        return Stream.<List<? extends Rule<?>>>of(ClusterRules.ALL, HistoryRules.ALL)
                .flatMap(List::stream)
                .map(Rule::name)
                .toList();
    }

    /** The rules to mute where history could not be read: with none in sight, every job looks like a first run. */
    public static Set<String> withoutHistory(Set<String> muted) {
        return Stream.concat(muted.stream(), Stream.of("first-run-large")).collect(Collectors.toSet());
    }

    /** Advice on a request, from the cluster and the user's history. */
    public Advice advise(Situation situation, Experience experience, Set<String> muted) {
        List<Finding> findings = new ArrayList<>();
        run(HistoryRules.ALL, () -> Past.of(situation, experience), muted, findings);
        if (!situation.cluster().nodes().isEmpty()
                || !situation.cluster().partitions().isEmpty()) {
            run(
                    ClusterRules.ALL,
                    () -> Fit.of(situation, experience.memoryFloor(situation.submission(), situation.demand())),
                    muted,
                    findings);
        }
        return new Advice(situation, Agreement.reach(findings, situation.demand()));
    }

    private <C> void run(List<Rule<C>> rules, Supplier<C> look, Set<String> muted, List<Finding> findings) {
        C context;
        try {
            context = look.get();
        } catch (RuntimeException e) {
            report("the rules beside " + rules.get(0).name(), e);
            return;
        }
        for (Rule<C> rule : rules) {
            try {
                findings.addAll(muted.contains(rule.name()) ? List.of() : rule.check(context));
            } catch (RuntimeException e) {
                report("rule " + rule.name(), e);
            }
        }
    }

    private void report(String what, RuntimeException failure) {
        faults.accept("skipped " + what + ": " + Faults.describe(failure));
    }
}
