package sadvise.rule.history;

import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import sadvise.cluster.EffectiveRequest;
import sadvise.estimate.evidence.CpuUse;
import sadvise.rule.Finding;
import sadvise.rule.FindingTopic;
import sadvise.rule.Rule;
import sadvise.rule.Severity;

/** Similar runs held several nodes, and worked on one, or on one core of each. */
final class NodesIdle implements Rule<HistoryRuleInputs> {
    /** Accounting does not see work that these start on other nodes. */
    private static final Pattern UNSEEN_LAUNCHER =
            Pattern.compile("(?m)^[^#\\n]*\\b(?:ssh|pdsh|clush|ibrun|mpirun|mpiexec|charmrun|--sshlogin\\w*)\\b");

    private static final double SLACK = 1.1;

    @Override
    public String name() {
        return "nodes-idle";
    }

    static boolean applies(CpuUse use, EffectiveRequest effective) {
        return ranOnOne(use, effective) || ranOnOneCoreOfEach(use, effective);
    }

    @Override
    public List<Finding> check(HistoryRuleInputs past) {
        CpuUse use = past.cpuUse();
        EffectiveRequest effective = past.effective();
        if (use == null || !applies(use, effective)) {
            return List.of();
        }
        String held = effective.nodes() + " asked; "
                + HistoryMessages.lastRuns(use.runs().size());
        if (!ranOnOne(use, effective)) {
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
                && script.lines().anyMatch(line -> UNSEEN_LAUNCHER.matcher(line).lookingAt())) {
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

    private static boolean ranOnOne(CpuUse use, EffectiveRequest effective) {
        return effective.nodes() > 1
                && use.busiest() <= SLACK * effective.cpusPerNode()
                && use.runs().stream()
                        .allMatch(run -> run.allocation().nodes() > 1
                                && Objects.equals(run.usage().workingNodes(), 1));
    }

    private static boolean ranOnOneCoreOfEach(CpuUse use, EffectiveRequest effective) {
        return effective.nodes() > 1
                && effective.gpus() == 0
                && effective.cpusPerNode() > 2
                && effective.cpus() == effective.tasks()
                && use.busiest() <= SLACK * effective.nodes()
                && use.typical() >= effective.nodes() / 2.0
                && use.runs().stream()
                        .allMatch(run -> run.allocation().nodes() == effective.nodes()
                                && !Objects.equals(run.usage().workingNodes(), 1));
    }
}
