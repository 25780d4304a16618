package sadvise.rule.history;

import java.util.List;
import java.util.regex.Pattern;
import sadvise.cluster.EffectiveRequest;
import sadvise.estimate.choice.EvidenceText;
import sadvise.estimate.evidence.CpuUse;
import sadvise.rule.Finding;
import sadvise.rule.FindingTopic;
import sadvise.rule.Rule;
import sadvise.rule.Severity;

/** Similar runs held several nodes, and worked on one, or on one core of each. */
final class NodesIdle implements Rule<HistoryRuleInputs> {
    /** Accounting does not see work that these start on other nodes. */
    private static final Pattern UNTRACKED_LAUNCHER =
            Pattern.compile("(?m)^[^#\\n]*\\b(?:ssh|pdsh|clush|ibrun|mpirun|mpiexec|charmrun|--sshlogin\\w*)\\b");

    @Override
    public String name() {
        return "nodes-idle";
    }

    @Override
    public List<Finding> check(HistoryRuleInputs past) {
        CpuUse use = past.sizing().cpuUse();
        EffectiveRequest effective = past.effective();
        if (use == null || !use.leavesNodesIdle(effective)) {
            return List.of();
        }
        String held = effective.nodes() + " asked; "
                + EvidenceText.lastRuns(use.runs().size());
        if (!use.ranOnOneNode(effective)) {
            return List.of(Finding.of(
                            name(),
                            Severity.WARNING,
                            FindingTopic.NODES,
                            held + " kept one core of each busy; start a task on every core with srun",
                            0.9 * (1 - use.busiest() / effective.cpus()))
                    .basedOn(HistoryMessages.basis(
                            use.runs(),
                            HistoryMessages::busy,
                            "that is one core for each of " + effective.nodes() + " nodes")));
        }
        String script = past.jobOnCluster().submission().scriptText();
        if (script != null
                && script.lines()
                        .anyMatch(line -> UNTRACKED_LAUNCHER.matcher(line).lookingAt())) {
            return List.of();
        }
        return List.of(Finding.of(
                        name(),
                        Severity.WARNING,
                        FindingTopic.NODES,
                        held + " worked on one; ask for one, or start the work with srun",
                        0.95 * (1 - 1.0 / effective.nodes()))
                .suggesting(past.jobOnCluster().toOneNode())
                .basedOn(HistoryMessages.basis(
                        use.runs(),
                        run -> "worked on 1 of " + run.allocation().nodes() + " nodes, " + HistoryMessages.busy(run),
                        "the job keeps what it had on its first node")));
    }
}
